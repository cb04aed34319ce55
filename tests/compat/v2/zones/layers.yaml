flags: {Layer: [visitor, zone]}
enums: {DrawLayer: [ground]}
