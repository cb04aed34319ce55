# Every type and every key that a schema had in the first release.
enums:
  Mood: [calm, wary, wild]
  Depth: {doc: Signed and sparse., type: i16, values: {abyss: -300, shore: 2}}
flags:
  Senses: [sight, hearing]
  Wide: {type: u64, values: [low, high]}
structs:
  Stack: {fields: {item: prefab, count: {type: u16, default: 1, min: 1, max: 99}}}
  Ring: {fields: {radius: {type: f32, default: 0.5}}}
  Leash: {fields: {post: entity, note: string}}
  Tree: {fields: {branches: list<Tree>}}
unions:
  Area: {cases: {ring: Ring, leash: Leash, everywhere: null}}
components:
  Hostile: {}
  Numbers:
    fields: {yes_no: bool, a: i8, b: i16, c: i32, d: i64, e: u8, f: u16, g: u32, h: u64, x: f32, y: f64}
  Shapes: {fields: {two: vec2, three: vec3, four: vec4, turn: quat, tint: color}}
  Look: {fields: {caption: string, image: asset, twin: prefab}}
  Mind: {fields: {mood: Mood, depth: Depth, senses: Senses, wide: Wide, area: Area}}
  Health:
    doc: What it can take.
    was: [HitPoints]
    fields:
      current: {type: i32, default: 100, min: 0, was: [hp], doc: Never below zero.}
      max: {type: i32, default: 100}
  Pack:
    fields:
      stacks: {type: list<Stack>, default: [{count: 3}]}
      prices: map<i32>
      tree: Tree
      followers: {type: list<entity>, capacity: 3}
      corners: {type: array<u8>, size: 2}
  Follow: {fields: {leader: entity}}
  Burning: {storage: gapped, fields: {seconds: f32, by: entity}}
events:
  Shout: {fields: {line: string, at: entity, range: {type: f32, default: 10}}}
  Ping: {}
