# A level is a prefab like any other.

prefabs:
  Outpost:
    components:
      Label: {text: Outpost}
      Transform:
      Market: {prices: {fuel: 12, ore: 30, shells: 1_200}}
    children:
      guard:
        extends: Frigate
        with: {at: [5, 0, 0], firepower: 15}
        components:
          Docked: {at: /}
      ambush:
        extends: Raider
        with: {at: [-40, 0, 25]}
        components:
          Transform: {rotation: {axis: [0, 1, 0], degrees: 120}}

  BesiegedOutpost:
    extends: Outpost
    components:
      Market: {prices: {fuel: 90, shells: null}}      # maps merge by key, and null deletes
    override:
      ambush:
        events:
          - Hit: {target: ../guard, damage: 40}
