prefabs:
  Room2:
    components: {Name: {text: the cave}}
    children:
      pit: {components: {Gate: {creep: Ogre, left: 2, period: 4}}}
      tower_$(i): {for: {i: 2}, extends: Tower, with: {x: 3 + 4 * $i}}
