"""Ways to damage a file. Each takes a `random.Random`, so a seed makes the same file again."""

import io
import json
import zipfile

TOKENS = [
    *(b"\0", b"\xff\xfe", b"\xef\xbb\xbf", b"\r", b"\n", b"\x0c", b"\t", b" ", b"\xed\xa0\x80"),
    *(b'"', b"'''", b"\\", b"\\ud800", b"\\u0000", b",", b";", b"=", b"#", b"@", b"`", b"?"),
    *(b"(", b")", b"[", b"]", b"{", b"}", b"[],", b"{},", b"-", b"1", b"1e999", b"NaN", b"a."),
    *(
        b"x+",
        b"not ",
        b"lambda:",
        b"if x:\n ",
        b"x\n",
        b"x=x(\n",
        b"import a,b\n",
        b"global x;x=1\n",
    ),
    *(b"%%time\n", b"%time ", b"!", b"# In[1]:\n", b"# %%\n", b"```\n", b"base64,", b"<a>", b"&a;"),
    *(
        b"def shuffle_cols(x): pass\n",
        b"student_number = ",
        b"student_name = -",
        b"return\n",
        b"nonlocal x\n",
    ),
    *(b"get_ipython().run_cell_magic('time', '', 'x')\n", b"from . import *\n", b"PK\x01\x02"),
    *(b"\xff\xff\xff\xff", b"\xff\xff", b"\x0c\x00", b"\x0e\x00", b"\x63\x00", b"\x01\x00"),
    *(
        "학번,이름\n".encode(),
        "\u2028".encode(),
        "²".encode(),
        b"_1_2_",
        b"_attempt_",
        b"/",
        b"../",
        b".zip",
    ),
]
ODD_VALUES = [
    None,
    True,
    -1,
    10**30,
    1.5,
    "",
    "zz",
    "\ud800",
    [],
    {},
    [0, 10**18],
    [1] * 70,
    ["dict", 1],
    {"types": []},
    float("nan"),
    ["slice", ["list"], 1],
    ["device", 7],
    ["array", "bool", "07", []],
    ["strided", "int8", "00", [140, 140], [0, 0], 0],
]


def _times(rng, most):
    """Mostly once. Now and then very many times, which finds what grows faster than its input."""
    return 1 if rng.random() < 0.85 else int(max(most, 1) ** rng.random() ** 0.4)


def bytes_of(content, rng, room):
    """`room` is how much the file may grow."""
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, length = rng.randint(0, len(content)), rng.choice([1, 2, 4, 30, 400])
        if rng.random() < 0.3:
            at = content.find(b"\n", at) + 1
        piece = rng.choice(TOKENS) if rng.random() < 0.6 else content[at : at + length]
        match rng.randrange(7):
            case 0:
                content = content[:at] + content[at + length :]
            case 1:
                content = content[:at] + rng.randbytes(1) + content[at + 1 :]
            case 2:
                content = content[:at] + piece + content[at + len(piece) :]
            case 3 if rng.random() < 0.3:
                content = content[:at]
            case _:
                content = (
                    content[:at] + piece * _times(rng, room // (len(piece) + 1)) + content[at:]
                )
    return content


def json_of(value, rng, room):
    """Damage one place somewhere inside, and leave valid JSON."""
    if isinstance(value, str) and rng.random() < 0.8:
        return bytes_of(value.encode(errors="replace"), rng, room).decode(errors="replace")
    if not isinstance(value, (list, dict)) or not value or rng.random() < 0.08:
        return rng.choice(ODD_VALUES)
    key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    key = next(
        (
            k
            for k in ("cells", "source")
            if isinstance(value, dict) and k in value and rng.random() < 0.7
        ),
        key,
    )
    changed = value.copy()
    if isinstance(value, list) and rng.random() < 0.15:
        changed[key : key + 1] = [value[key]] * (
            _times(rng, room // len(json.dumps(value[key]))) + rng.choice([-1, 1])
        )
    else:
        changed[key] = json_of(value[key], rng, room)
    return changed


def zip_of(members, rng, room):
    """A sound archive of damaged members or names, or else a damaged archive."""
    members = dict(members)
    name = rng.choice(list(members))
    match rng.randrange(5):
        case 0 | 1:
            members[name] = bytes_of(members[name], rng, room)
        case 2:
            odd = bytes_of(name.encode(), rng, min(room, 15_000)).decode(errors="ignore")
            members[odd or name] = members.pop(name)
        case 3:
            members[name.rpartition(".")[0] + ".zip"] = zip_of(members, rng, room)
        case _:
            return bytes_of(zipped(members, rng), rng, 100)
    return zipped(members, rng)


def zipped(members, rng):
    method = rng.choice(
        [zipfile.ZIP_DEFLATED] * 4 + [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method, 1)
    return buffer.getvalue()
