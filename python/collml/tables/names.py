"""The names by which a column is known, and the names that only resemble one."""

import re
from difflib import SequenceMatcher, get_close_matches

from collml.runtime.quantities import INPUTS, MATERIALS, OUTPUTS

BODIES = ("target", "impactor", "largest", "second")
# Columns from which a required input follows, and the unit in which they are used.
OTHER_FORMS = {
    "m_impactor": "earthMass",
    "m_total": "earthMass",
    "r_target": "km",
    "r_impactor": "km",
    "v_escape": "km/s",
    "b": "",
}
UNITS = {name: row.unit for name, row in (INPUTS | OUTPUTS).items()} | OTHER_FORMS

# Trusted without a unit only all together. The table of Valencia et al. 2019 has them.
PAPER_HEADERS = ("Target Mass", "Impactor Mass/Target Mass", "Impact Velocity", "Impact Angle")

# Names that leave no doubt about the unit.
SYNONYMS = {
    "mass_ratio": ("impactor mass/target mass", "m_impactor/m_target", "m_imp/m_tar"),
    "v_ratio": ("v/v_esc", "v_imp/v_esc", "v_impact/v_esc", "v_impact/v_escape"),
    "b": ("impact parameter", "b_impact", "b_imp"),
    **{
        f"{quantity}_{body}": (f"{body} {quantity}",)
        for quantity in (*MATERIALS, "spin")
        for body in BODIES
    },
}


def _of_body(short: str, long: str, *bodies: str) -> tuple[str, ...]:
    forms = ("{short} {body}", "{long} {body}", "{body} {long}")
    return tuple(form.format(short=short, long=long, body=b) for form in forms for b in bodies)


_TARGET, _IMPACTOR = ("target", "targ", "tar"), ("impactor", "imp", "projectile", "proj")
# Names that count only with a declared unit.
NEED_A_UNIT = {
    "m_target": _of_body("m", "mass", *_TARGET),
    "m_impactor": _of_body("m", "mass", *_IMPACTOR),
    "m_total": _of_body("m", "mass", "total", "tot"),
    "r_target": _of_body("r", "radius", *_TARGET),
    "r_impactor": _of_body("r", "radius", *_IMPACTOR),
    "v_ratio": ("v", "speed", "velocity", "v_impact", "v_imp", "impact speed", "impact velocity"),
    "v_escape": ("v_esc", "escape speed", "escape velocity"),
    "angle_deg": ("angle", "impact angle", "theta"),
    "tilt_target_deg": ("tilt_target", "target tilt"),
    "tilt_impactor_deg": ("tilt_impactor", "impactor tilt"),
    "m_largest": ("mass of remnant", *_of_body("m", "mass", "largest", "lr")),
    "m_second": _of_body("m", "mass", "second", "slr"),
}

# What else people write for each word of our names. Only near misses are found with these.
_LIKE = {
    "core": ("iron", "fe", "cmf", "metal"),
    "water": ("ice", "h2o", "wmf", "wf"),
    "spin": ("rotation", "rot", "prot"),
    "tilt": ("obliquity", "obl"),
    "m": ("mass",),
    "target": (*_TARGET, "tgt", "t", "1"),
    "impactor": (*_IMPACTOR, "impacter", "i", "p", "2"),
    "largest": ("lr", "remnant"),
    "second": ("slr", "sr", "runner"),
    "weight": ("weights",),
    "group": ("groups",),
}
_OURS = {word: ours for ours, words in _LIKE.items() for word in (ours, *words)}
_FILLERS = {"fraction", "frac", "f", "mass", "of", "deg", "id", "run", "row", "sample"}


def key(name: str) -> str:
    """Case, spaces and punctuation do not count, but the signs of units do."""
    return re.sub(r"[^\w%°]|_", "", name.casefold())


def _meanings(word: str) -> list[str]:
    if word in _OURS or len(word) < 3:
        return [_OURS.get(word, word)]
    return get_close_matches(word, _LIKE, 1, 0.75)


def resembles(heading: str, name: str) -> bool:
    """Whether a heading that is not `name` was probably meant for it."""
    if SequenceMatcher(None, key(heading)[:60], key(name)).ratio() >= 0.9:
        return True
    words = re.findall(r"h2o|[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:60]).lower())
    quantity, *body = (word for word in name.split("_") if word != "deg")
    exact = {_OURS.get(word, word) for word in words if word not in _FILLERS}
    if exact == {quantity}:  # `cmf` or `water fraction`, for no body in particular
        return body in ([], ["target"], ["impactor"])
    meant = {meaning for word in words for meaning in _meanings(word)}
    if quantity == "m":  # as in `core mass fraction, second`
        return meant - {"of"} == {quantity, *body}
    return bool(body) and {quantity, *body} <= meant
