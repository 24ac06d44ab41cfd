"""The baseline: what most people would write. `python -m benchmarks.plain_app serve` starts it."""

import sys

import pandas as pd
import plotly.express as px
import statsmodels.api as sm
from flask import Flask, request
from waitress import create_server

app = Flask(__name__)


@app.get("/health")
def health():
    return "ok"


@app.post("/data")
def page():
    data = pd.read_csv(request.files["data"]).dropna()
    fit = sm.OLS(data["y"], sm.add_constant(data.drop(columns="y"))).fit()
    charts = [
        px.scatter(x=fit.fittedvalues, y=data["y"]).to_json(),
        px.scatter(x=fit.fittedvalues, y=fit.resid).to_json(),
    ]
    scripts = "".join(f'<script type="application/json">{chart}</script>' for chart in charts)
    return fit.summary().as_html() + scripts


if sys.argv[1:2] == ["serve"]:
    server = create_server(app, host="127.0.0.1", port=0)
    print(f"http://127.0.0.1:{server.effective_port}", flush=True)
    server.run()
