"""Where the public SPH tables come from, and where they are kept."""

import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pooch

from collml.errors import TableError

HOST = "https://raw.githubusercontent.com"


class Source(NamedTuple):
    repository: str
    commit: str
    path: str
    sha256: str

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.path).name


SOURCES = {
    "valencia2019": Source(
        "emaadparacha/ML-Planetary-Collisions",
        "27e836a97c63cf69cd80610839642cbaaf802dd4",
        "XGBoostNotebook/collisions.csv",
        "1aa3870b6b6b27bd762eb82366a59e133e6e1e5f5376e78565f7d2d9c24cc4cd",
    ),
    "burger2020": Source(
        "littleblacksheep/csv",
        "89af27d91fa21e05e0d6a040a5f38eb013aa4c7a",
        "misc/N-body_dataset.txt",
        "4ddfbd910b444cce2a127fd06ab07a4e6d375664a657ef99528230c5125814a6",
    ),
    "timpe2020": Source(
        "mtimpe/aegis-emulator",
        "34508466e904a70879a2e4ec4966155853edc553",
        "datasets/12D_LHS10K_TSS_02500.csv",
        "07c91995d5d8477212ef73c4f8d004cedf780e8afe13fa11961de203df2150d5",
    ),
    "timpe2020-reserved": Source(
        "mtimpe/aegis-emulator",
        "4d50603faa2f560d89a949f75fdc91cce0970129",
        "datasets/12D_LHS500.csv",
        "490637455ea07239aa6284c8081fc65c7e5c92b1a8c052913984dbd4670369cb",
    ),
    "grid": Source(
        "malidib/shard",
        "194becfe8fd5b8167dd3c809472457f154ab7b87",
        "SPH.table",
        "f2a2960480c2e09f14e7be9fea5df0d71e3dcfa59bc01aea7657bea5a1951865",
    ),
    "dou2023": Source(
        "JingyaoDOU/ImpactPrediction",
        "6baf9d8226e798e3029a7dffd79facefbe4eba19",
        "data/all_in_one.csv",
        "d2e82d657efe7c78cf1aad90cdf8921ad2a22e32dade55ad2efe87aee7362afa",
    ),
    "emsenhuber2020": Source(
        "Rmelikyan/collresolve",
        "c3b3c41451bc13e9cad7305a12734e3bf0a24bee",
        "apjab6de5t1_mrt.txt",
        "bba2b6b9837e8413e6eb7acdf0e2a390bcef9409b7e5a2f10abe6f79cd86a817",
    ),
}


def data_folder() -> Path:
    return Path(os.environ.get("COLLML_DATA") or pooch.os_cache("collml")).expanduser()


def table_path(name: str) -> Path:
    path = data_folder() / SOURCES[name].file_name
    if not path.is_file():
        raise TableError(
            f"{path} is missing; run `collml data fetch`, or set COLLML_DATA to the tables' folder"
        )
    return path


def fetch(folder: Path, sources: Mapping[str, Source] = SOURCES, host: str = HOST) -> None:
    """Download the tables that `folder` lacks and check them all. No file is overwritten."""
    problems = []
    for source in sources.values():
        path = folder / source.file_name
        url = f"{host}/{source.repository}/{source.commit}/{source.path}"
        if path.exists() and pooch.file_hash(path) != source.sha256:
            problems.append(f"{path} differs from the published table; move it away to replace it")
            continue
        try:
            pooch.retrieve(url, source.sha256, source.file_name, folder, progressbar=True)
        except (OSError, ValueError) as error:
            problems.append(f"could not download {url}: {error}")
    if problems:
        raise TableError("\n".join(problems))
