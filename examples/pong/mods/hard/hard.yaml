# A mod: a faster ball, and paddles that keep up with it. Play it with `pong --mod hard.pfb`.

patches:
  prefabs:
    Ball:
      components:
        Ball: {speed: base * 1.5}
    Paddle:
      components:
        Paddle: {speed: base * 1.25}
