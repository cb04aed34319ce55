prefabs:
  Room1:
    components: {Name: {text: the cellar}}
    children:
      hole: {components: {Gate: {creep: {$pick: [Rat, Bat]}, left: 3, period: 2}}}
      keep: {extends: Tower, with: {x: 6}}
