"""Values from `core` as HTML, SVG and Plotly figures. Nothing here imports Streamlit."""
