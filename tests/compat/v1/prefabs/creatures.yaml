# Every form of value and every key that a prefab had in the first release.
prefabs:
  Living:
    abstract: true
    components:
      Health: &weak {current: 10}
      Mind: {senses: [sight], area: {ring: {radius: 2}}}
      Pack: {prices: {ore: 3, gem: 900}}

  Armed:
    abstract: true
    extends: Living
    components: {Hostile: , Mind: {senses: {append: [hearing]}}}

  Hoarder:
    abstract: true
    extends: Living
    components:
      Pack:
        stacks: {remove: [{count: 3}], append: [{item: Wolf, count: 2}]}
        prices: {ore: null, fur: 7}

  Wolf:
    doc: One of a pack.
    was: [Dog]
    extends: [Armed, Hoarder]
    params:
      health: {type: i32, default: 30, max: 500}
      leader: entity
      at: vec3
      height: f32
    components:
      Health: {current: $health}
      Follow: {leader: $leader}
      Shapes: {three: $at, two: [1, $height]}
    children:
      jaw:
        doc: It bites.
        components:
          Health: {<<: *weak, max: 20}
          Burning: {seconds: 1.5, by: ..}
    events:
      - Shout: {line: Awoo, at: jaw}
      - Ping

  Den:
    params: {size: {type: i32, default: 40}}
    components:
      Pack: {followers: [alpha, null, /cub/jaw], corners: [1, 2]}
      Mind: {area: {leash: {post: ., note: Größe}}}
    children:
      alpha: {extends: Wolf, with: {health: $size, at: {z: 2}}, components: {Health: {max: 70}}}
      cub: {extends: Wolf, with: {leader: ../alpha}}

  QuietDen:
    extends: Den
    with: {size: 8}
    remove: {components: [Pack], children: [cub/jaw]}
    override:
      alpha: {remove: {components: [Hostile], events: [Shout]}, with: {height: 3}}
      cub: {remove: {events: [Shout]}, children: {tail: }, events: [Ping]}

  Values:
    components:
      Numbers:
        yes_no: yes
        a: -128
        b: +7
        c: 10_000
        d: -9223372036854775808
        e: 0x1f
        f: 2e3
        g: 4294967295
        h: 18446744073709551615
        x: 45 deg
        y: -.inf
      Shapes:
        two: "3, 4"
        three: {y: .25}
        four: [0.5f, 3e-4, -0.0, 1]
        turn: {axis: [0, 0, 1], degrees: 90}
        tint: "#ff800080"
      Look: {caption: $$5 off, image: art\wolf.png, twin: Values}
      Mind: {mood: Wild, depth: abyss, wide: high, area: everywhere}
      Pack: {tree: {branches: [{branches: [{}]}, {}]}}

  Empty:

  # Its column of Shapes is long enough to be stored as values that repeat.
  Pair:
    abstract: true
    components: {Shapes: {two: [1, 0]}}
    children:
      other: {components: {Shapes: {two: [2, 0]}}}
  Row:
    children:
      a: {extends: Pair}
      b: {extends: Pair}
      c: {extends: Pair}
      d: {extends: Pair}
      e: {extends: Pair}
      f: {extends: Pair}
      g: {extends: Pair}
      h: {extends: Pair}
