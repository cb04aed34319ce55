# Where things are, and how they look and collide.

flags:
  Layer: [ship, shot, cargo, station]

structs:
  Circle: {fields: {radius: {type: f32, default: 1, min: 0}}}
  Box: {fields: {size: vec2}}

unions:
  Shape: {cases: {circle: Circle, box: Box}}

components:
  Transform:
    fields:
      position: vec3
      rotation: quat
      scale: {type: vec3, default: [1, 1, 1]}
  Label:
    doc: What the player sees it called.
    fields: {text: string}
  Sprite:
    fields: {image: asset, tint: color}
  Collider:
    fields: {shape: Shape, hits: Layer}

events:
  PlaySound:
    fields:
      clip: asset
      volume: {type: f32, default: 1, min: 0, max: 1}
