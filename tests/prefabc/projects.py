"""Random projects over the conformance cases' schema, and random edits to them."""
import copy
import subprocess
from pathlib import Path

SCHEMA = Path(__file__).resolve().parents[1] / "conformance/cases/schema.yaml"
WORDS = ["axe", "bow", "cap", "dye", "egg"]

FIELDS = {
    "Enemy": {},
    "Health": {"current": lambda r: r.randrange(5), "max": lambda r: r.randrange(5)},
    "Transform": {"position": lambda r: [r.randrange(3) for _ in range(3)]},
    "Team": {"faction": lambda r: r.choice(["neutral", "player", "pirate"])},
    "Target": {"entity": lambda r: r.choice([".", "/", None])},
    "Collider": {"shape": lambda r: r.choice([None, "point", {"circle": {"radius": r.random()}}]),
                 "hits": lambda r: r.sample(["ship", "bullet", "wall"], r.randrange(3))},
    "Loot": {"tags": lambda r: r.sample(WORDS, r.randrange(4)),
             "drops": lambda r: [{"count": r.randrange(3)} for _ in range(r.randrange(3))],
             "prices": lambda r: {key: r.randrange(3) for key in r.sample(WORDS, r.randrange(4))}},
}


def component(random, name):
    return {field: make(random) for field, make in FIELDS[name].items() if random.random() < 0.7}


def fresh_name(random, stem):
    return f"{stem}{random.randrange(10**6)}"


def entity(random, bases, depth=0):
    """Names of children are unique, so any of `bases` can be extended."""
    body = {"extends": random.choice(bases)} if bases and random.random() < 0.6 - depth / 4 else {}
    body["components"] = {name: component(random, name)
                          for name in random.sample(sorted(FIELDS), random.randrange(4))}
    if depth < 2 and random.random() < 0.5:
        body["children"] = {fresh_name(random, "c"): entity(random, bases, depth + 1)
                            for _ in range(random.randrange(1, 4))}
    if random.random() < 0.2:
        body["events"] = [{"PlaySound": {"volume": random.randrange(3)}}]
    return body


def project(random, size=6):
    prefabs = {}
    for number in range(size):
        prefabs[f"P{number}"] = entity(random, list(prefabs))
    return {"prefabs": prefabs}


def entities(body):
    yield body
    for child in body.get("children", {}).values():
        yield from entities(child)


def edited(random, document, count):
    """A copy with that many edits. It still compiles."""
    document = copy.deepcopy(document)
    for _ in range(count):
        edit(random, document["prefabs"])
    return document


def edit(random, prefabs):
    names = list(prefabs)
    name = random.choice(names)
    bases = names[:names.index(name)]
    body = random.choice(list(entities(prefabs[name])))
    components, children = body["components"], body.get("children", {})
    kind = random.choice(["field"] * 5 + ["rename"] * 3 +
                         ["component", "child", "order", "base", "event", "prefab", "item"])
    chosen = random.choice(sorted(components) or sorted(FIELDS))
    if kind == "field" and FIELDS[chosen]:
        field = random.choice(sorted(FIELDS[chosen]))
        components.setdefault(chosen, {})[field] = FIELDS[chosen][field](random)
    elif kind == "component":
        chosen = random.choice(sorted(FIELDS))
        if components.pop(chosen, None) is None:
            components[chosen] = component(random, chosen)
    elif kind == "item":
        tags = components.setdefault("Loot", {}).setdefault("tags", [])
        tags.insert(random.randrange(len(tags) + 1), fresh_name(random, "t"))
    elif kind == "child" and (not children or random.random() < 0.5):
        body.setdefault("children", {})[fresh_name(random, "c")] = entity(random, bases, 1)
    elif kind in ("child", "rename", "order") and children:
        child = random.choice(sorted(children))
        moved = children.pop(child)
        if kind != "child":
            children[child if kind == "order" else fresh_name(random, "c")] = moved
    elif kind == "base" and body.pop("extends", None) is None and bases:
        body["extends"] = random.choice(bases)
    elif kind == "event":
        body["events"] = [{"PlaySound": {"volume": random.randrange(3)}}] * random.randrange(3)
    elif kind == "prefab" and name == names[-1] and len(names) > 2:
        del prefabs[name]
    elif kind == "prefab":
        prefabs[fresh_name(random, "N")] = entity(random, names)


def run(*command, statuses=(0,), **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode in statuses, f"{command} exited with {done.returncode}: {done.stderr}"
    return done
