"""Writes logs by docs/log.md alone, with outcomes chosen by the test."""

import json

import collml
import numpy as np

STILL = {"radius": 1.0, "pos": [1.0, 0, 0], "vel": [0, 0, 0], "spin": [0, 0, 0]}


def body(name, iron=0.0, mantle=0.0, water=0.0):
    mass = iron + mantle + water
    fractions = {"core": iron / mass, "water": water / mass} if mass else {"core": 0, "water": 0}
    return {"name": name, "mass": mass, **STILL, **fractions}


def amounts(body):
    return body["mass"] * np.array([body["core"], 1 - body["core"] - body["water"], body["water"]])


class Log:
    def __init__(self, *bodies, central=None, model="default", **options):
        self.lines, self.living, self.count, self.time = [], {}, 0, 0.0
        self.header = {
            "format": "collml-log",
            "format_version": 2,
            "host": "made up",
            "version": "0.2.0",
            "model": model,
            "fingerprint": collml.fingerprint(model),
            "units": {"G": 1.0, "earth_mass": 1.0, "au": None},
            "materials": ["core", "water"],
            "options": {"model": model, **options},
            "central": central,
        }
        self.settings()
        for each in bodies:
            self.enter(each)

    def write(self, record, **fields):
        self.lines.append(json.dumps({"record": record, "time": self.time, **fields}))

    def settings(self):
        self.write("run", **self.header, collisions=self.count)

    def enter(self, body):
        self.living[body["name"]] = body
        self.write("body", body=body, orbit={"a": len(self.living), "e": 0.0, "inc_deg": 0.0})

    def change(self, body):
        self.living[body["name"]] = body
        self.write("change", body=body)

    def remove(self, name, fate):
        self.write("removal", fate=fate, body=self.living.pop(name))

    def collide(self, target, impactor, remnants, fragments=(), dust=None):
        before = [self.living.pop(name) for name in (target, impactor)]
        dust = dust or body("")
        masses = [each["mass"] for each in remnants] + [0.0, 0.0]
        debris = dust["mass"] + sum(each["mass"] for each in fragments)
        outcome = {"m_largest": masses[0], "m_second": masses[1], "m_debris": debris}
        self.time += 1
        self.write(
            "collision",
            number=self.count,
            target=target,
            impactor=impactor,
            m_target=before[0]["mass"],
            m_impactor=before[1]["mass"],
            v_ratio=1.5,
            angle_deg=30.0,
            model=self.header["model"],
            regime="hit_and_run" if len(remnants) == 2 else "partial_accretion",
            extrapolated=self.count % 4 == 3,
            xi=0.5,
            xi_sigma=None,
            p_runner=0.0,
            **outcome,
            fragments=len(fragments),
            energy_change=0.0,
            predicted=outcome,
            place=[1.0, 0, 0],
            speed=1.0,
            impact_energy=1.0,
            orbit=None,
            before=before,
            after=[*remnants, *fragments],
            dust={key: dust[key] for key in ("mass", "core", "water")},
            lost={"energy": 0.0, "momentum": [0, 0, 0], "angular_momentum": [0, 0, 0]},
        )
        self.living |= {each["name"]: each for each in (*remnants, *fragments)}
        self.count += 1

    def merge(self, target, impactor, name=None):
        total = amounts(self.living[target]) + amounts(self.living[impactor])
        self.collide(target, impactor, [body(name or target, *total.clip(0))])

    def save(self, path):
        path.write_text("".join(line + "\n" for line in self.lines))
        return path

    def read(self, folder):
        return collml.History.read(self.save(folder / "run.jsonl"))


def random_log(number, /, bodies=8, steps=30, **settings):
    """Every kind of outcome, with each material split at random."""
    rng = np.random.default_rng(number)

    def material():
        return rng.random(3) * (rng.random(3) < 0.8) + [0, 1e-3, 0]

    log = Log(*(body(f"b{index}", *material()) for index in range(bodies)), **settings)
    for step in range(steps):
        if len(log.living) < 3:
            break
        names = rng.choice(list(log.living), 2, replace=False).tolist()
        names.sort(key=lambda name: -log.living[name]["mass"])
        if rng.random() < 0.1:
            log.remove(names[1], ["ejected", "star", "removed"][step % 3])
        elif rng.random() < 0.1:
            log.time += 1
            log.change(body(names[0], *material()))
        else:
            remnants, fragments, dust = rng.integers(3), rng.integers(3), rng.integers(2)
            fragments += not remnants
            total = sum(amounts(log.living[name]) for name in names).clip(0)
            shares = rng.dirichlet(np.ones(remnants + fragments + dust), 3).T
            labels = names[:remnants] + [f"f{step}.{index}" for index in range(fragments + dust)]
            parts = [body(name, *total * share) for name, share in zip(labels, shares, strict=True)]
            pieces = parts[remnants : remnants + fragments]
            log.collide(*names, parts[:remnants], pieces, parts[-1] if dust else None)
    return log
