# play2d's components and events. Add this file to your schemas, and name your own layers in one of
# them:
#
#   flags: {Layer: [wall, player, pickup]}       # what collides with what
#   enums: {DrawLayer: [ground, actors, hud]}    # from back to front

enums:
  Response:
    doc: What a moving collider does at a solid one.
    values: [stop, slide, bounce]

structs:
  Box: {fields: {size: {type: vec2, min: 0}}}
  Circle: {fields: {radius: {type: f32, min: 0}}}

unions:
  Shape:
    doc: Centred on the entity. Null is a point.
    cases: {box: Box, circle: Circle}

components:
  Position:
    doc: Relative to the parent.
    fields: {at: vec2}
  Velocity:
    doc: A Move that meets a solid stops, slides or reflects this too.
    fields: {per_second: vec2}
  Collider:
    fields:
      shape: Shape
      layer: {type: Layer, doc: The layer that it lies on.}
      hits: {type: Layer, doc: The layers that it meets when it moves.}
      response: Response
  Renderer:
    fields:
      shape: Shape
      color: color
      image: asset
      layer: DrawLayer
      order: {type: i32, doc: "Within a layer, higher is nearer."}
      visible: {type: bool, default: true}
  Camera:
    fields:
      size: {type: vec2, default: [1, 1], min: 0, doc: How much of the world it sees.}
      active: {type: bool, default: true}

events:
  Move:
    doc: Sweeps its source through the colliders that it hits.
    fields:
      by: vec2
      to: {type: vec2, doc: "Filled in: the Position that it ended at."}
  Hit:
    doc: Its source met a solid collider.
    fields:
      other: entity
      at: {type: vec2, doc: Where the source's centre was in the world.}
      normal: {type: vec2, doc: Points from the other towards the source.}
  Trigger:
    doc: Its source moved into, within or out of a collider on a trigger layer.
    fields:
      zone: entity
      entered: {type: bool, doc: The Move began outside the zone.}
  Spawn:
    fields:
      prefab: prefab
      offset: {type: vec2, doc: "From the source, or with none from the origin."}
      spawned: {type: entity, doc: "Filled in: the new root, or null after a failure."}
  PlaySound:
    fields:
      clip: asset
      volume: {type: f32, default: 1, min: 0}
