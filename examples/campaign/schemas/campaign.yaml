structs:
  Progress:
    doc: The game's one singleton. It has a schema so that it can be saved.
    fields: {room_number: i32, room: entity, gold: i32, escaped: i32}

components:
  Name: {fields: {text: string}}
  Position: {fields: {x: f32}}
  Walker: {fields: {speed: f32}}
  Health: {fields: {points: {type: i32, default: 10, was: [hp]}}}
  Bounty: {fields: {gold: {type: i32, default: 1}}}
  Gun: {fields: {range: f32, damage: {type: i32, default: 1, min: 1}}}
  Gate: {fields: {creep: prefab, left: i32, period: f32, wait: f32}}

events:
  Hit: {fields: {damage: i32}}
  Escaped: {}
