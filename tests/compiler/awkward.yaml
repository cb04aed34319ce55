# Names, text and defaults that a careless header generator would get wrong.
enums:
  Mode: {type: i8, values: {default: -2, EOF: 0, SIGINT: 5, __LINE__: 6}, doc: "ends in \\"}
  Wide: {type: u64, values: {top: 18446744073709551615}}
flags:
  has: {type: u8, values: [and, or, INT32_MAX]}
structs:
  Empty: {}
  Talk: {fields: {line: {type: string, default: hello}, replies: list<Talk>, by_name: map<Talk>}}
  Drop: {fields: {item: {type: prefab, default: Coin}, count: {type: u16, default: 1}}}
unions:
  Choice: {cases: {none: null, "null": Empty, which: Drop, Choice: Talk, make_none: null}}
  Bare: {cases: {a: null, b: null}}
components:
  schema: {storage: gapped}
  class:
    doc: "*/ #error one\n#error two ??/\nthree \\ \n\u202efour"
    fields:
      class: {type: i64, default: -9223372036854775808, max: 0}
      class_: {type: u64, default: 18446744073709551615}
      errno: {type: f32, default: -.inf, doc: "\\"}
      Mode: Mode
      max: {type: f64, default: 1e-300, min: 0, max: 1.5}
      linux: {type: has, default: [and, INT32_MAX]}
      std: {type: string, default: "\"??/ é\0\\n"}
      image: {type: asset, default: a\b.png}
  Everything:
    fields:
      modes: {type: array<Mode>, size: 2}
      turn: quat
      tint: {type: color, default: "#000"}
      at: {type: vec2, default: [1, 0]}
      pair: {type: array<vec3>, size: 1, default: [[1, 2, 3]]}
      few: {type: list<Drop>, capacity: 3, default: [{count: 2}]}
      one: {type: list<u8>, capacity: 3, default: [7]}
      many: {type: list<list<u8>>, default: [[1], [], [2, 3]]}
      talk: {type: Talk, default: {replies: [{}], by_name: {b: {line: x}, a: {}}}}
      choice: {type: Choice, default: {which: {count: 4}}}
      bare: {type: Bare, default: b}
      empty: Empty
      wide: Wide
      who: entity
      yes: {type: bool, default: yes}
events:
  Nothing: {}
  DrawText: {fields: {size: {type: f32, default: 2, min: 1}}}
prefabs:
  Coin:
    components: {schema: {}, class: {}, Everything: {}}
    events: [Nothing]
