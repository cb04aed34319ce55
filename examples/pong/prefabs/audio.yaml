# How the game sounds. Each clip that the model names spawns a tune.

prefabs:
  SoundBank:
    components:
      Sounds: {by_clip: {serve: Tick, wall: Thud, paddle: Ping, goal: Fanfare}}

  Tick: {components: {Tune: {pitches: [880], note_seconds: 0.05, volume: 0.12}}}
  Thud: {components: {Tune: {pitches: [220]}}}
  Ping: {components: {Tune: {pitches: [440]}}}
  Fanfare: {components: {Tune: {pitches: [523, 659, 784, 1047]}}}
