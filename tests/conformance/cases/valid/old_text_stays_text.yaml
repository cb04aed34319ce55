prefabs:
  Text:
    params: {base: {type: i32, default: 3}, pi: f32, x: i32}
    components:
      Health: {max: $base}
      Loot:
        tags: [$x * 2, $x.y, "${x}", base * 2, 120%, 1 + 1, $$x] # warning: stays as it is
        # warning anywhere: parameter
        prices: {$random: 1, $csv: 2, edit: 3}
    children:
      for: {}
      if: {}
      a_$(i): {components: {Target: {entity: ../for}}} # warning: 'for' missing
