"""An inference service that watches its own quality. traffic.py sends it cases and their labels.

    pip install fastapi gunicorn uvicorn-worker scikit-learn prometheus_client
    export STEP=1s WAIT=5s
    gunicorn docs.examples.service:app --preload -w 4 -k uvicorn_worker.UvicornWorker

data/README.md credits the breast cancer data that the model is trained on.
"""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import prometheus_client
import tallymark
from fastapi import FastAPI, Response
from pydantic import BaseModel
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

features, benign = load_breast_cancer(return_X_y=True)
model = make_pipeline(StandardScaler(), LogisticRegression()).fit(features[::2], 1 - benign[::2])


def page(alert: tallymark.Alert) -> None:
    logging.getLogger("service").error("ALERT %s", alert)


monitor = tallymark.Monitor(
    tallymark.Binary(),
    window="1h",
    step=os.getenv("STEP", "1m"),
    by="lab",
    wait=os.getenv("WAIT", "10m"),  # how long a label may take
    store=os.getenv("STORE", "sqlite:///quality.db"),  # or postgresql://...
    name="biopsy",
    alerts=["roc_auc < 0.9, rows >= 50"],
    on_alert=page,
)
prometheus_client.REGISTRY.register(tallymark.prometheus.Collector(monitor))


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    monitor.close()  # sends this worker's last rows


app = FastAPI(lifespan=lifespan)


class Case(BaseModel):
    id: str
    lab: str
    features: list[float]


class Diagnosis(BaseModel):
    id: str
    malignant: bool


@app.post("/predict")
async def predict(case: Case) -> dict[str, float]:
    risk = model.predict_proba([case.features])[0, 1]
    monitor.add_prediction(case.id, risk, key=case.lab)
    return {"risk": risk, "worker": os.getpid()}


@app.post("/label")
async def label(diagnosis: Diagnosis) -> dict[str, float]:
    monitor.add_label(diagnosis.id, diagnosis.malignant)  # later, in any worker
    return {"worker": os.getpid()}


@app.get("/metrics")
def metrics() -> Response:  # not async, because a read waits for the database
    text = prometheus_client.generate_latest()
    return Response(text, media_type=prometheus_client.CONTENT_TYPE_LATEST)
