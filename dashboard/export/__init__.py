"""Views, lessons and problems as files that need no server."""
