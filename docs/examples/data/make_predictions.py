"""Writes the example predictions beside this script. Needs scikit-learn.

README.md in this folder describes them and credits the data.
"""

import csv
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

HERE = Path(__file__).resolve().parent
FOLDS = KFold(5, shuffle=True, random_state=0)


def write(name: str, **columns: ArrayLike) -> None:
    with (HERE / name).open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(
            zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True)
        )


def write_ratings() -> None:
    """Each user rates higher or lower than the model expects, by an amount of their own."""
    random = np.random.default_rng(1)
    user = random.integers(0, 60, 900)
    expected = 3 + 0.6 * random.normal(size=60)[user] + 0.5 * random.normal(size=900)
    rating = expected + 0.5 * random.normal(size=60)[user] + 0.3 * random.normal(size=900)
    write("ratings.csv", user=user, rating=rating.round(1), predicted=expected.round(2))


def main() -> None:
    write_ratings()
    random = np.random.default_rng(0)

    features, progression = load_diabetes(return_X_y=True)
    predicted = cross_val_predict(LinearRegression(), features, progression, cv=FOLDS)
    weight = random.uniform(0.5, 2, len(predicted)).round(3)
    write("diabetes.csv", progression=progression, predicted=predicted, weight=weight)

    features, benign = load_breast_cancer(return_X_y=True)
    malignant = 1 - benign
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1))
    probability = cross_val_predict(model, features, malignant, cv=FOLDS, method="predict_proba")[
        :, 1
    ]
    weight = random.uniform(0.5, 2, len(probability)).round(3)
    write("breast_cancer.csv", malignant=malignant, probability=probability, weight=weight)

    # A week of traffic, drawn from tumours that the model has not seen. From the fifth day
    # on, a faulty instrument reports every size at three quarters of its true value.
    train, held_out = np.array_split(random.permutation(len(malignant)), 2)
    model.fit(features[train], malignant[train])
    rows = random.choice(held_out, 7 * 144)
    times = np.datetime64("2024-05-01T00:00:00") + np.arange(len(rows)) * np.timedelta64(10, "m")
    names = load_breast_cancer().feature_names
    sizes = [any(size in name for size in ("radius", "perimeter", "area")) for name in names]
    served = features[rows]
    served[4 * 144 :, sizes] *= 0.75
    probability = model.predict_proba(served)[:, 1].round(5)
    size = np.array(["under 12", "12 to 14", "14 to 17", "17 or more"])
    write(
        "degrading.csv",
        time=times.astype(str),
        malignant=malignant[rows],
        probability=probability,
        radius=size[np.digitize(features[rows, 0], [12, 14, 17])],
    )

    # From two measurements alone, so that the model makes mistakes.
    features, cultivar = load_wine(return_X_y=True)
    scores = cross_val_predict(model, features[:, :2], cultivar, cv=FOLDS, method="predict_proba")
    weight = random.uniform(0.5, 2, len(cultivar)).round(3)
    write("wine.csv", cultivar=cultivar, **{str(k): scores[:, k] for k in range(3)}, weight=weight)


if __name__ == "__main__":
    main()
