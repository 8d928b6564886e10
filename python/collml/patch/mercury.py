"""The edits to Mercury6. Its added calls lead to fortran/collml_mercury.f90."""

import re
import shlex
from pathlib import Path

from collml.errors import CollmlError
from collml.patch.source import File, Fortran

# Routines that the adapter calls, with the number of arguments that it gives them.
CALLED = {"mce_cent": 19, "mce_coll": 19, "mce_merg": 11, "mdt_hkce": 40}

# Fragments start in a cloud, in which every pair has a close encounter.
ENCOUNTERS = 2000
PAIRS = "NMAX+MIN(NMAX,3000)**2/2"

BODIES = "nbod,nbig,m,xh,vh,s,rphys"
REPORTING = "stat,id,ngf,opt,mem,lmem,outfile(3)"
HITS = "nhit,ihit,jhit,chit,thit"


def _sources(place: Path) -> list[Fortran]:
    """The file with Mercury's routines, and the main program's if that is another."""
    folder = place.parent if place.is_file() else place
    files = [
        Fortran(path)
        for path in sorted(folder.glob("*") if place.is_file() else folder.rglob("*"))
        if path.suffix.lower() in (".for", ".f") and path.is_file()
    ]
    drivers = [file for file in files if file.find_all("mal_hcon", "subroutine")]
    found = [file for file in drivers if place in (folder, file.path)]
    if not found:
        raise CollmlError(f"{place} holds no source of Mercury6: no file has subroutine mal_hcon")
    if len(found) > 1:
        names = ", ".join(str(file.path) for file in found)
        raise CollmlError(f"{place} holds several copies of Mercury6. Give one of {names}")
    (routines,) = found
    if any(statement.squeezed.startswith("callmio_in(") for statement in routines.statements):
        return [routines]
    for file in files:
        beside = file.path.parent == routines.path.parent and file not in drivers
        if beside and file.find_all("", "call mio_in ("):
            return [routines, file]
    raise routines.missing("the main program, which calls mio_in, here or in a file beside it")


def _hook_drivers(source: Fortran) -> None:
    for driver, step, start in (("mal_hvar", "hdid", "x0,v0"), ("mal_hcon", "h0", "xh0,vh0")):
        source.after(
            source.find(driver, "call mce_init ("),
            f"call collml_start (time,algor,NMAX,K2,rcen,{BODIES},id,opt,outfile,dumpfile)",
        )
        source.before(
            source.find(driver, "call mxx_elim ("),
            f"call collml_settle (time,tstart,{step},en,jcen,rcen,algor,ngflag,{start},rho,rceh,"
            f"{BODIES},{REPORTING})",
        )
        source.find(driver, "call mce_coll (")
        source.before(
            source.find_all(driver, "call mce_coll (")[-1],
            "call collml_leave (time,'star',j,nbig,m,xh,vh,id)",
        )
    source.before(
        source.find("mal_hvar", "if (nhit.gt.0 .and. opt(2)"),
        f"call collml_note (hdid,x0,v0,id,{HITS})",
        f"call collml_collide (time,tstart,hdid,en,am,jcen,nhit,chit,{BODIES},{REPORTING})",
    )
    source.before(
        source.find("mxx_ejec", "stat(j) = -3"),
        "call collml_leave (time,'ejected',j,nbig,m,x,v,id)",
    )
    source.before(source.find("mio_dump", "rhocgs ="), "call collml_dump (time,m)")
    # Between two planets mce_coll now only reports. The second call is the manual edit of 0.1.0.
    edited = source.find_all("mce_coll", "call mce_collml (")
    source.replace(
        edited[0] if edited else source.find("mce_coll", "call mce_merg ("),
        "if (opt(2).ne.2 .or. i.le.1) call mce_merg (jcen,i,j,nbod,nbig,m,xh,vh,s,stat,elost)",
    )


def _hook_hybrid(source: Fortran) -> None:
    encounters = source.find("mdt_hy", "call mdt_hkce (")
    arguments = encounters.code.partition("(")[2]
    source.replace(encounters, f"call collml_encounters (am,CMAX,size(ice),{arguments}")
    source.before(
        source.find("mdt_hkce", "if (nhit.gt.0 .and. opt(2)"),
        f"call collml_note (hdid,x0,v0,idbs,{HITS})",
        "call collml_pause (tlocal,h0)",
    )


def _mend_detection(source: Fortran) -> None:
    """Mercury looks for hits along the next step's length, and only within the encounter radii."""
    source.before(
        source.find("mal_hvar", "call onestep ("),
        "call collml_shorten (h,dtflag,nbod,nbig,m,xh,vh,rphys)",
    )
    search = source.find("mal_hvar", "call mce_stat (time,h")
    source.replace(search, re.sub(r"(?i),\s*h\s*,", ",hdid,", search.code, count=1))
    source.after(source.find("mce_stat", "temp = rce(j)"), "temp = max(temp,rphys(j))")


def _make_room(source: Fortran) -> None:
    """Let the list of bodies grow, and keep the lists of pairs within their arrays."""
    sizes = {
        "mal_hvar": {},
        "mal_hcon": {},
        "mdt_hy": {"ice": PAIRS, "jce": PAIRS},
        "mdt_hkce": {"ibs": PAIRS, "jbs": PAIRS},
        "mce_snif": {"ice": PAIRS, "jce": PAIRS},
        "mio_ce": {"c": "CMAX+100"},
    }
    for routine, arrays in sizes.items():
        for statement in source.find_all(routine, ""):
            if re.match(r"integer|real|doubleprecision|character", statement.squeezed):
                code = statement.code
                if routine in ("mal_hvar", "mal_hcon", "mdt_hy"):
                    code = re.sub(r"(?i)\bnbod\s*\)", "NMAX)", code)
                for array in list(arrays):
                    code, found = re.subn(
                        rf"(?i)\b{array}\s*\([^)]*\)", f"{array}({arrays[array]})", code
                    )
                    if found:
                        del arrays[array]
                source.replace(statement, code)
        if arrays:
            raise source.missing(f"the array {next(iter(arrays))} in subroutine {routine}")
    source.before(
        source.find("mce_snif", "nce = nce + 1"), "call collml_check_pairs (nce+1,size(ice))"
    )
    source.after(source.find("mce_stat", "d2near ="), "if (nhit.ge.CMAX) d2near = -1.d0")


def _match_strings(routines: Fortran, main: Fortran) -> None:
    """In AMUSE's copy the routines expect longer strings than the main program gives them."""
    if main is not routines and main.find_all("", "character*80 outfile"):
        routines.substitute(r"(?i)(character\s*\*\s*)4096", r"\g<1>80")


def _raise_cmax(path: Path) -> Fortran:
    limits = Fortran(path)
    statement = limits.find("", "parameter (*CMAX =")
    limits.replace(
        statement,
        re.sub(
            r"(?i)(CMAX\s*=\s*)(\d+)(?=\s*[,)])",
            lambda old: f"{old[1]}{max(int(old[2]), ENCOUNTERS)}",
            statement.code,
        ),
    )
    return limits


def prepare(place: Path) -> tuple[list[File], str]:
    """The edited files, not yet written, and the command that builds them."""
    sources = _sources(place)
    routines, main = sources[0], sources[-1]
    if not routines.patched:
        _match_strings(routines, main)
        for name, count in CALLED.items():
            if routines.find(name, f"subroutine {name} (").code.count(",") != count - 1:
                raise routines.missing(f"subroutine {name} with its usual {count} arguments")
        _hook_drivers(routines)
        _hook_hybrid(routines)
        _mend_detection(routines)
        _make_room(routines)
    folder = routines.path.parent
    names = shlex.join(source.path.name for source in reversed(sources))
    command = (
        f"cd {shlex.quote(str(folder.resolve()))} && gfortran -O2 -std=legacy -I. {names} "
        "$(collml config --mercury --cflags --libs) -o mercury6"
    )
    return [_raise_cmax(folder / "mercury.inc"), routines], command
