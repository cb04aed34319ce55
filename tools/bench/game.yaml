components:
  Transform:
    fields: {position: vec3, rotation: quat, scale: {type: vec3, default: [1, 1, 1]}}
  Velocity: {fields: {linear: vec3}}
  Health:
    fields:
      current: {type: i32, default: 100, min: 0}
      max: {type: i32, default: 100}
  Target: {fields: {entity: entity}}
  Enemy: {}

prefabs:
  Bullet:
    components:
      Transform:
      Velocity: {linear: [0, 0, 5]}
      Health:
      Enemy:

  Turret:
    abstract: true
    params: {ship: entity, x: f32}
    components:
      Transform: {position: [$x, 0, 0]}
      Target: {entity: $ship}

  ArmedTurret:
    abstract: true
    extends: Turret
    children:
      barrel:
        components:
          Transform: {position: [0, 0, 1]}
          Health: {current: 10, max: 10}

  Ship:
    extends: Bullet
    params: {at: vec3}
    components:
      Transform: {position: $at}
    children:
      bow: {extends: ArmedTurret, with: {ship: .., x: 1}}
      port: {extends: ArmedTurret, with: {ship: .., x: 2}}
      starboard: {extends: ArmedTurret, with: {ship: .., x: 3}}
      stern: {extends: Turret, with: {ship: .., x: 4}}
