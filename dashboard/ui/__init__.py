"""Rendering with Streamlit."""
