"""Plotly figures as plain data. Colours are names from the stylesheet, which holds the theme."""
