"""What the server holds for each browser tab. Nothing here imports Streamlit."""
