components:
  Ball: {}
  Transform: {fields: {position: vec2}}
  Sprite: {}

prefabs:
  Court:
    children:
      ball: {components: {Ball: {}, Transform: {position: [1, 2]}}}
  BallSprite:
    components: {Sprite: {}}
