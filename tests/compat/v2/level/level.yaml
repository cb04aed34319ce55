# A layer that adds a type and prefabs, and hides nothing.
components:
  Door: {fields: {sign: string}}
prefabs:
  Crypt:
    components: {Look: {caption: the crypt}}
    children:
      keeper: {extends: Goblin, with: {level: 3}}
      tree: {extends: Tree}
  Exit: {components: {Door: {sign: way out}}}
