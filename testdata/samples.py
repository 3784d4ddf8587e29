"""Writes the generated files of the walk-throughs, and one table in several formats. Needs NumPy, pandas and PyArrow."""

import datetime
import decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
random = np.random.default_rng(1)


def churn(rows: int, first: int) -> pd.DataFrame:
    """Customers leave after many calls, in their first months, and from the monthly plan."""
    table = pd.DataFrame({
        "customer_id": [f"C{first + i}" for i in range(rows)],
        "plan": random.choice(["monthly", "yearly", "family"], rows),
        "months": random.integers(1, 72, rows),
        "calls": random.poisson(1.5, rows),
        "bill": random.lognormal(3.8, 0.4, rows).round(2),
        "paperless": random.choice(["yes", "no"], rows),
    })
    odds = np.exp(-5.1 + 1.8 * (table.plan == "monthly") + 2.6 * (table.months < 8) + 3 * (table.calls > 3))
    return table.assign(churned=np.where(random.random(rows) < odds / (1 + odds), "yes", "no"))


def tickets(rows: int) -> pd.DataFrame:
    troubles = {
        "billing": ["I was charged twice", "the invoice is wrong", "I want a refund", "my card was declined"],
        "delivery": ["the parcel has not come", "tracking shows nothing", "it went to another address", "the box was damaged"],
        "account": ["I cannot log in", "my password does not work", "please change my email", "my profile is locked"],
    }
    openings = ["Hello,", "Hi there,", "Good morning,", "Urgent:", "Sorry, but", "Once again"]
    endings = ["since Monday.", "and I need help.", "for the second time.", "so please call me.", "today.", "after the update."]
    teams = random.choice(list(troubles), rows)
    texts = [f"{random.choice(openings)} {random.choice(troubles[team])} {random.choice(endings)}" for team in teams]
    return pd.DataFrame({"text": texts, "team": teams})


def formats(rows: int) -> None:
    folder = HERE / "formats"
    folder.mkdir(exist_ok=True)
    start = datetime.datetime(2024, 1, 1)
    table = pa.table({
        "count": pa.array(random.integers(-9, 9, rows), pa.int8()),
        "size": [None if i == 5 else value for i, value in enumerate(random.normal(size=rows))],
        "share": random.random(rows).astype("f4"),
        "price": [decimal.Decimal(int(cents)) / 100 for cents in random.integers(-999, 999, rows)],
        "colour": [["red", 'dark, "blue"', None][i % 3] for i in range(rows)],
        "day": [start.date() + datetime.timedelta(3 * i) for i in range(rows)],
        "moment": [start + datetime.timedelta(seconds=int(s)) for s in random.integers(0, 10**8, rows)],
        "vector": pa.array(random.normal(size=(rows, 3)).round(2).tolist(), pa.list_(pa.float64())),
        "text": tickets(rows).text,
        "label": [i % 2 == 0 for i in range(rows)],
    })
    frame = table.to_pandas()
    frame.assign(vector=frame.vector.map(np.ndarray.tolist), label=frame.label.map(str).str.lower()).to_csv(folder / "table.csv", index=False)
    for codec in ["snappy", "gzip", "brotli", "zstd", "lz4"]:
        pq.write_table(table, folder / f"{codec}.parquet", compression=codec, row_group_size=25, store_schema=False, write_statistics=False,
                       write_page_checksum=True, data_page_version="2.0" if codec == "zstd" else "1.0", use_deprecated_int96_timestamps=codec == "gzip")
    pq.write_table(pa.table({
        "code": ["007", "7", "12"] * 2,
        "point": [{"x": i, "y": 0.5} for i in range(6)],
        "extras": pa.array([[("a", 1)]] * 6, pa.map_(pa.string(), pa.int32())),
        "label": ["a", "b"] * 3,
    }), folder / "nested.parquet", store_schema=False)
    pq.write_table(table, folder / "encodings.parquet", compression="none", use_dictionary=False, store_schema=False, write_statistics=False,
                   data_page_size=64, write_batch_size=8, column_encoding={
                       field.name: "DELTA_BINARY_PACKED" if pa.types.is_integer(field.type) else "BYTE_STREAM_SPLIT" if pa.types.is_floating(field.type)
                       else "DELTA_BYTE_ARRAY" if field.name == "text" else "DELTA_LENGTH_BYTE_ARRAY" if "string" in str(field.type) else "PLAIN"
                       for field in table.schema if not pa.types.is_nested(field.type)})
    frame = pd.DataFrame({
        "# rooms": np.arange(6, dtype="f2"),
        "at": pd.date_range("2024-03-09 22:00", periods=6, freq="5h", tz="America/Denver"),
        "wait": pd.to_timedelta(np.arange(6) * 30, "h"),
        "shop": pd.Categorical([7, 30, 7] * 2),
        "code": ["250.1", "250.10", "428.5"] * 2,
        "outcome": ["a", "b"] * 3,
    }, index=pd.Index(["p", "q", "r"] * 2, name="site"))
    frame.to_parquet(folder / "frame.parquet")
    vector = pa.struct([("type", pa.int8()), ("size", pa.int32()), ("indices", pa.list_(pa.int32())), ("values", pa.list_(pa.float64()))])
    pq.write_table(pa.table({
        "features": pa.array([{"type": 0, "size": 3, "indices": [2], "values": [5]}, {"type": 1, "values": [1, 2, 0.5]},
                              {"type": 0, "size": 3, "indices": [], "values": []}, None], vector),
        "photo": [b"\xff\xd8"] * 4,
        "label": [0.0, 1.0] * 2,
    }), folder / "spark.parquet", store_schema=False)
    # The launcher reads this once, so that later starts find Parquet's classes in its archive.
    pd.DataFrame({"x": [1, -2], "y": [0.5, None], "kind": ["p", "q"], "label": ["a", "b"]}).to_parquet(HERE / "../src/cli/main/dist/sample.parquet")
    values = np.array([[0.5, -2, 3], [1.25, 0, 65504]])
    np.savez_compressed(folder / "half.npz", X=values.astype("f2"), y=np.array(["é", "b"]))
    np.save(folder / "fortran.npy", np.asfortranarray(values.astype(">f8")))
    np.save(folder / "labels.npy", np.array([7, 3]))
    np.save(folder / "objects.npy", np.array(["a", "b"], dtype=object))


churn(2000, 1000).to_csv(HERE / "churn-train.csv", index=False)
churn(600, 5000).to_csv(HERE / "churn-test.csv", index=False)
tickets(300).to_csv(HERE / "tickets.csv", index=False)
formats(40)
