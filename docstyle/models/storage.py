"""The model file: a zip of numpy arrays with a JSON manifest. Loading one runs no code from it."""

import json
import os
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from docstyle import files
from docstyle.errors import DocstyleError, about
from docstyle.headings.paper import FEATURES, GRID
from docstyle.headings.scoring import feature_names
from docstyle.headings.wording import HASH_BITS
from docstyle.models.house import House
from docstyle.models.model import AnyModel, Model, Network, PaperModel

FORMAT, VERSION = "docstyle heading model", 1
EMBEDDED = {name: Path(__file__).parent / name / "model.npz" for name in ("default", "paper")}
MAX_MODEL_BYTES = 256 * 2**20

_NETWORKS = ("lines", "context", "levels")


def _contents(model: AnyModel) -> tuple[dict[str, Any], dict[str, Any]]:
    """The manifest's entries, and the arrays."""
    if isinstance(model, PaperModel):
        return {"kind": "paper", "features": list(FEATURES)}, {"chances": model.chances}
    networks: dict[str, Network] = {name: getattr(model, name) for name in _NETWORKS}
    described = {name: {"inputs": it.inputs, "layers": len(it.layers)} for name, it in networks.items()}
    layers = {f"{name}{index}": layer for name, it in networks.items() for index, layer in enumerate(it.layers)}
    house = {"traits": model.house.traits, "corrections": model.house.corrections}
    return {"kind": "default", "networks": described}, {"wording": model.wording, **house, **layers}


def save(model: AnyModel, output: IO[bytes]) -> None:
    """The same model always gives the same bytes."""
    entries, arrays = _contents(model)
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(
            zipfile.ZipInfo("manifest.json"), json.dumps({"format": FORMAT, "version": VERSION, **entries})
        )
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as entry:
                np.save(entry, array, allow_pickle=False)


def _array(archive: zipfile.ZipFile, name: str, kind: type[np.generic] = np.float32) -> Any:
    with archive.open(f"{name}.npy") as entry:
        found = np.lib.format.read_array(entry, allow_pickle=False)
        if entry.read(1) or found.dtype != kind:  # reading to the end checks the checksum
            raise ValueError(name)
    return found


def _read(archive: zipfile.ZipFile) -> AnyModel:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_MODEL_BYTES:
        raise ValueError("too large")
    manifest = json.loads(archive.read("manifest.json"))
    if manifest["format"] != FORMAT:
        raise ValueError("another format")
    if (version := manifest["version"]) != VERSION:
        raise DocstyleError(f"is a model of format version {version}, and this docstyle reads {VERSION}; upgrade it")
    if manifest["kind"] == "paper":
        chances = _array(archive, "chances")
        if manifest["features"] != list(FEATURES) or chances.shape != (*GRID, 3) or not np.isfinite(chances).all():
            raise ValueError("chances")
        return PaperModel(chances)

    def network(name: str) -> Network:
        described = manifest["networks"][name]
        return Network(
            tuple(described["inputs"]), tuple(_array(archive, f"{name}{n}") for n in range(described["layers"]))
        )

    lines, context, levels = map(network, _NETWORKS)
    house = House(_array(archive, "traits", np.uint64), _array(archive, "corrections"))
    return Model(_array(archive, "wording", np.float16), lines, context, levels, house)


def _check(model: Model) -> None:
    """Whether the parts fit one another, and ask only for features that this version computes."""
    numbers: list[Any] = [model.wording, model.house.corrections]
    for name, known in feature_names().items():
        network: Network = getattr(model, name)
        if unknown := set(network.inputs) - set(known):
            raise DocstyleError(
                f"is a model for another version of docstyle (it needs {min(unknown)!r}); upgrade, or train it again"
            )
        members, width = len(network.layers[0]), len(network.inputs)
        for layer in network.layers:
            if not members or layer.ndim != 3 or layer.shape[:2] != (members, width + 1):
                raise ValueError(name)
            width = layer.shape[2]
        if width != 3:
            raise ValueError(name)
        numbers += network.layers
    shapes = model.wording.shape, model.house.corrections.shape
    if shapes != ((3, 2**HASH_BITS), (*model.house.traits.shape, 3)) or not all(
        np.isfinite(part).all() for part in numbers
    ):
        raise ValueError("weights")


@lru_cache(maxsize=4)
def _load(path: Path, version: object) -> AnyModel:
    """`version` makes a rewritten file load afresh."""
    try:
        with zipfile.ZipFile(path) as archive:
            model = _read(archive)
        if isinstance(model, Model) and path not in EMBEDDED.values():
            _check(model)
    except (zipfile.BadZipFile, zlib.error, ValueError, LookupError, TypeError, EOFError, RuntimeError, MemoryError):
        raise DocstyleError(
            "is not a docstyle model, or is damaged; copy it again, or make one with docstyle train"
        ) from None
    return model


def load(name_or_path: files.FilePath) -> AnyModel:
    name = os.fspath(name_or_path)
    with about(name):
        path = EMBEDDED.get(name) or Path(name).absolute()
        if not path.is_file():
            raise DocstyleError(
                f"is neither a model file nor the name of a model; the names are: {', '.join(EMBEDDED)}"
            )
        return _load(path, files.version(path))
