# The types of Pong, beside those of play2d.yaml. Lengths are in pixels, and y points down.

flags:
  Layer: [wall, kerb, paddle, goal]

enums:
  DrawLayer: [floor, markings, effects, pieces]
  Side: [left, right]

components:
  # The model.
  Team: {fields: {side: Side}}
  Wall: {}
  Surface: {fields: {sound: {type: asset, doc: Played when the ball meets it.}}}
  Goal: {fields: {score: {type: entity, doc: Who gets the point.}}}
  Score: {fields: {points: u32}}
  Paddle:
    fields:
      speed: {type: f32, min: 0}
      direction: {type: f32, doc: From -1 (up) to 1 (down).}
  Computer:
    doc: Steers a paddle until a player takes it over.
    fields:
      sight: {type: f32, doc: How near the ball must be for it to react.}
  Ball:
    fields:
      speed: {type: f32, min: 0}
      speed_up: {type: f32, doc: Added by each paddle that returns it.}
      steepest: {type: f32, doc: The slope at which it leaves the tip of a paddle.}
  Server:
    fields:
      ball: prefab
      pause: {type: f32, min: 0, doc: Seconds between a goal and the next ball.}
      slopes: {type: list<f32>, doc: Taken in turn by the serves.}
      waited: f32
      served: u32

  # The screen.
  TeamColors: {fields: {left: color, right: color}}
  Digits: {fields: {dot: {type: f32, doc: A digit is 3 by 5 dots of this size.}}}
  Effects: {fields: {trail: prefab, impact: prefab}}
  Fade:
    doc: Destroys the entity once it is transparent.
    fields:
      alpha: {type: f32, doc: Lost in a second.}
      radius: {type: f32, doc: Gained in a second.}

  # The audio.
  Sounds: {fields: {by_clip: map<prefab>}}
  Tune:
    fields:
      pitches: {type: list<f32>, doc: In hertz.}
      note_seconds: {type: f32, default: 0.1, min: 0.001}
      volume: {type: f32, default: 0.25}
      played: {type: u32, doc: In samples.}

events:
  Command:
    doc: What a player holds down, from now on.
    fields: {side: Side, direction: f32}
