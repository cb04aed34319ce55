# Fighting, and what is left afterwards.

enums:
  Faction: [neutral, player, pirate]

structs:
  Drop:
    fields:
      item: prefab
      count: {type: u16, default: 1, min: 1}

components:
  Allegiance:
    fields: {faction: Faction}
  Health:
    was: [HitPoints]                  # files that use an old name still compile, with a warning
    fields:
      current: {type: i32, default: 100, min: 0, was: [hp]}
      max: {type: i32, default: 100, min: 1}
  Shield:
    doc: Strength to the front, right, back and left.
    fields:
      sides: {type: array<u8>, size: 4}
  Weapon:
    fields:
      damage: {type: i32, min: 0}
      arc: {type: f32, default: 90 deg}
      projectile: prefab
      muzzle: entity
      owner: entity
  Battery:
    fields:
      turrets: {type: list<entity>, capacity: 4}    # inline: each instance has its own
  Loot:
    fields:
      drops: list<Drop>                             # shared by all instances
  Market:
    fields:
      prices: map<u32>
  Docked:
    storage: gapped                   # rare, so it is kept out of the archetypes
    fields: {at: entity}
  Flammable: {}

events:
  Hit:
    fields: {target: entity, damage: i32}
