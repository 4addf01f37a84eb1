"""The smallest Streamlit app, whose round trip is the unit of the browser's times."""

import streamlit as st

st.title("One widget")
st.html(f"<p>{st.toggle('Switch')}</p>")
