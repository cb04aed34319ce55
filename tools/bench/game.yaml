enums:
  Team: [red, green, blue]

components:
  Transform:
    fields: {position: vec3, rotation: quat, scale: {type: vec3, default: [1, 1, 1]}}
  Velocity: {fields: {linear: vec3}}
  Health:
    fields:
      current: {type: i32, default: 100, min: 0}
      max: {type: i32, default: 100}
  Target: {fields: {entity: entity}}
  Serial: {fields: {number: {type: i32, min: 0, max: 1000000}}}
  Glow: {fields: {label: string, strength: {type: f32, min: 0, max: 1}, team: Team, blinks: bool}}
  Enemy: {}
  Burning: {}

prefabs:
  Bullet:
    components:
      Transform:
      Velocity: {linear: [0, 0, 5]}
      Health:
      Enemy:

  Shot:
    extends: Bullet
    params: {at: vec3}
    components:
      Transform: {position: $at}

  Missile:
    extends: Shot
    params: {speed: vec3, target: entity, serial: i32}
    components:
      Velocity: {linear: $speed}
      Target: {entity: $target}
      Serial: {number: $serial}

  Flare:
    params: {facing: quat, label: string, strength: f32, team: Team, blinks: bool}
    components:
      Transform: {rotation: $facing}
      Health:
      Glow: {label: $label, strength: $strength, team: $team, blinks: $blinks}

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
