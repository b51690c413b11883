"""Tables of loans for the reports."""

from datetime import date, timedelta
from random import Random

import polars as pl


def loans(size=600, seed=0, gaps=0.1):
    """Defaults are rare, but common among young renters and on loans since 2022."""
    random, rows = Random(seed), []
    for _ in range(size):
        age, home = random.randrange(18, 70), random.choice(["own", "rent", "family"])
        opened = date(2020, 1, 1) + timedelta(random.randrange(900))
        risk = 0.9 if age < 35 and home == "rent" else 0.6 if opened.year > 2021 else 0.03
        row = {"age": age, "home": home, "opened": opened, "phone": random.random() < 0.5}
        row = {name: None if random.random() < gaps else value for name, value in row.items()}
        labels = {
            "default": "yes" if random.random() < risk else "no",
            "grade": "abc"[(age > 40) + (home == "own")],
            "loss": round(100 * risk + random.gauss(0, 5), 1),
        }
        rows.append(row | labels)
    return pl.DataFrame(rows)


def written(folder, frame, target="default"):
    frame.select("age", "home", "opened", "phone", target).write_csv(path := folder / "loans.csv")
    return path
