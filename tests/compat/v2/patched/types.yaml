# The game's types after a patch, which has changed Health, Weapon and Burning.
enums:
  Mood: {was: [Temper], type: i16, values: {calm: -3, wary: 0, wild: 7}, renamed: {angry: wild}}
flags:
  Senses: {was: [Organs], values: [sight, hearing], renamed: {ears: hearing}}
structs:
  Stack: {was: [Pile], fields: {item: prefab, count: {type: u16, default: 1, min: 1, max: 99}}}
  Ring: {fields: {radius: {type: f32, default: 0.5}}}
  Score: {fields: {points: i64, leader: entity, title: string}}
unions:
  Area: {was: [Region], cases: {ring: Ring, everywhere: null}, renamed: {disc: ring}}
components:
  Hostile: {}
  Life:
    was: [HitPoints, Health]
    fields:
      armour: {type: u8, default: 3}
      most: {type: i64, default: 100, was: [max]}
      current: {type: i64, default: 100, min: 0}
  Place: {fields: {at: vec3, scale: {type: vec3, default: [1, 1, 1]}}}
  Look: {fields: {caption: {type: string, default: plain}, image: asset, twin: prefab, tint: color}}
  Mind: {fields: {mood: Mood, senses: Senses, area: Area, asleep: bool}}
  Pack:
    fields:
      stacks: {type: list<Stack>, default: [{count: 3}]}
      prices: map<i32>
  Weapon: {fields: {damage: {type: u8, default: 5}}}
  Follow: {fields: {leader: entity}}
  Burning: {storage: gapped, fields: {frames: i32}}
  Sums:
    fields:
      numbers: {type: array<f64>, size: 18}
      truths: {type: array<bool>, size: 10}
      whole: i64
      single: f32
events:
  Shout: {was: [Yell], fields: {line: string, at: entity, range: {type: f32, default: 10}}}
