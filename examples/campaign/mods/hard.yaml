patches:
  constants: {toughness: base * 2}
