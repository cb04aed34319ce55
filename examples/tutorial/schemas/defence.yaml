components:
  Name: {fields: {text: string}}
  Position: {fields: {x: f32}}
  Walker: {fields: {speed: f32}}
  Health: {fields: {points: {type: i32, default: 10}}}
  Gun: {fields: {range: f32, damage: {type: i32, default: 1, min: 1}}}
  Gate: {fields: {creep: prefab, period: f32, wait: f32}}

events:
  Hit: {fields: {damage: i32}}
  Escaped: {}
