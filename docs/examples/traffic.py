"""Sends service.py cases that its model has not seen, and each one's label 20 cases later.

    python docs/examples/traffic.py [http://127.0.0.1:8000]

Part of the way through, the south lab starts to send its measurements in the wrong order. Every
request still succeeds, and only the labels can show that the model has gone wrong.
"""

import json
import random
import sys
import urllib.request
import uuid
from collections import deque
from typing import Any, NamedTuple

from sklearn.datasets import load_breast_cancer

LABELS_BEHIND = 20


class Prediction(NamedTuple):
    id: str
    lab: str
    malignant: bool
    risk: float
    worker: int


class Labs:
    def __init__(self, address: str) -> None:
        features, benign = load_breast_cancer(return_X_y=True)
        self.cases = list(zip(features[1::2].tolist(), benign[1::2].tolist(), strict=True))
        self.address = address
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.random = random.Random(0)
        self.waiting: deque[Prediction] = deque()
        self.labeled: list[Prediction] = []
        self.labels_to_other_workers = 0

    def post(self, path: str, **body: object) -> Any:
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.address + path, json.dumps(body).encode(), headers)
        with self.opener.open(request, timeout=120) as response:
            return json.load(response)

    def send(self, count: int, broken_lab: str | None = None) -> None:
        for _ in range(count):
            id, lab = str(uuid.uuid4()), self.random.choice(["north", "south"])
            features, benign = self.random.choice(self.cases)
            if lab == broken_lab:
                features = features[::-1]
            answer = self.post("/predict", id=id, lab=lab, features=features)
            self.waiting.append(Prediction(id, lab, not benign, answer["risk"], answer["worker"]))
            if len(self.waiting) > LABELS_BEHIND:
                self.label(self.waiting.popleft())

    def label(self, prediction: Prediction) -> None:
        answer = self.post("/label", id=prediction.id, malignant=prediction.malignant)
        self.labeled.append(prediction)
        self.labels_to_other_workers += answer["worker"] != prediction.worker


def main(address: str = "http://127.0.0.1:8000") -> Labs:
    labs = Labs(address)
    labs.send(120)
    labs.send(120, broken_lab="south")
    print(f"{labs.labels_to_other_workers} of {len(labs.labeled)} labels went to another worker")
    return labs


if __name__ == "__main__":
    main(*sys.argv[1:])
