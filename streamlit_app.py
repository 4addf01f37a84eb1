"""The entry point for Streamlit. As an `st.App`, it is imported before the first connection."""

import streamlit as st

from wordlab.dashboard.app import ROUTES, run_app, start_app

app = st.App(run_app, lifespan=start_app, routes=ROUTES)
