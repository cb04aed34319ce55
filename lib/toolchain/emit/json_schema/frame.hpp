// The part of the JSON Schema that is the same for every project. json_schema.cpp adds the
// definitions of its types and names.
#pragma once

#include <string_view>

namespace prefab::toolchain {

inline constexpr std::string_view json_schema_sections = R"json({
"$schema": "http://json-schema.org/draft-07/schema#",
"title": "A file of a prefab project",
"$comment": "Written by 'prefabc json-schema'. Run it again when types or prefabs are added.",
"type": ["object", "null"],
"additionalProperties": false,
"properties": {
  "enums": {
    "description": "Types that hold one of several names.",
    "additionalProperties": {"$ref": "#/definitions/schema-enum"}},
  "flags": {
    "description": "Types that hold a set of names.",
    "additionalProperties": {"$ref": "#/definitions/schema-enum"}},
  "structs": {
    "description": "Groups of fields, for use as a field's type.",
    "additionalProperties": {"$ref": "#/definitions/schema-struct"}},
  "unions": {
    "description": "Types that hold one of several structs, or null.",
    "additionalProperties": {"$ref": "#/definitions/schema-union"}},
  "components": {
    "description": "The data that an entity can have.",
    "additionalProperties": {"$ref": "#/definitions/schema-component"}},
  "events": {
    "description": "The events that can be raised.",
    "additionalProperties": {"$ref": "#/definitions/schema-struct"}},
  "constants": {
    "description": "Values with names, for any prefab to use as $name. {$csv: FILE} is a table.",
    "additionalProperties": true},
  "prefabs": {
    "description": "Entities, with their children, that a game can spawn.",
    "additionalProperties": {"$ref": "#/definitions/entity-prefab"}},
  "patches": {
    "description": "Edits to the prefabs and constants of the bases that this layer builds on.",
    "properties": {
      "constants": {"description": "New values. In them, base is the earlier one.",
        "additionalProperties": true},
      "prefabs": {"description": "Lines that come right after a prefab's own.",
        "additionalProperties": {"$ref": "#/definitions/entity-patch"}}},
    "additionalProperties": false}
},
"definitions": {
  "any-text": {"not": {"type": ["object", "array", "null"]}},
  "any-name": {"not": {"type": ["object", "array"]}},
  "any-names": {"not": {"type": "object"}, "items": {"$ref": "#/definitions/any-name"}},
  "any-doc": {
    "description": "Shown in editors and in the generated header.",
    "not": {"type": ["object", "array"]}},
  "any-was": {
    "description": "Earlier names, which still compile, with a warning.",
    "$ref": "#/definitions/any-names"},
  "any-renamed": {
    "description": "Earlier names of its members, each with the present one.",
    "additionalProperties": {"$ref": "#/definitions/any-name"}},
  "schema-enum": {
    "type": ["array", "object"],
    "additionalProperties": false,
    "properties": {
      "values": {
        "description": "A list of names; for an enum also a map from names to numbers.",
        "type": ["array", "object"]},
      "type": {
        "description": "The integer type that stores it.",
        "enum": ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"]},
      "was": {"$ref": "#/definitions/any-was"},
      "renamed": {"$ref": "#/definitions/any-renamed"},
      "doc": {"$ref": "#/definitions/any-doc"}}},
  "schema-struct": {
    "additionalProperties": false,
    "properties": {
      "fields": {"$ref": "#/definitions/schema-fields"},
      "was": {"$ref": "#/definitions/any-was"},
      "doc": {"$ref": "#/definitions/any-doc"}}},
  "schema-component": {
    "additionalProperties": false,
    "properties": {
      "fields": {"$ref": "#/definitions/schema-fields"},
      "storage": {
        "description": "Gapped storage is for what is rare, or comes and goes.",
        "enum": ["archetype", "gapped"]},
      "doc": {"$ref": "#/definitions/any-doc"},
      "was": {"$ref": "#/definitions/any-was"}}},
  "schema-union": {
    "additionalProperties": false,
    "properties": {
      "cases": {
        "description": "Each case is a struct's name, or null.",
        "additionalProperties": {
          "anyOf": [
            {"$ref": "#/definitions/name-type"},
            {"type": ["null", "object"], "maxProperties": 0}]}},
      "was": {"$ref": "#/definitions/any-was"},
      "renamed": {"$ref": "#/definitions/any-renamed"},
      "doc": {"$ref": "#/definitions/any-doc"}}},
  "schema-fields": {
    "description": "Each is a type's name, or a map with a 'type'.",
    "additionalProperties": {
      "anyOf": [{"$ref": "#/definitions/name-type"}, {"$ref": "#/definitions/schema-field"}]}},
  "schema-field": {
    "type": "object",
    "required": ["type"],
    "additionalProperties": false,
    "properties": {
      "type": {"$ref": "#/definitions/name-type"},
      "default": {"description": "The value where none is written."},
      "min": {
        "description": "The least that each number in it may be.",
        "type": ["number", "string"]},
      "max": {
        "description": "The most that each number in it may be.",
        "type": ["number", "string"]},
      "capacity": {
        "description": "Stores a list inline, with room for this many items.",
        "type": ["integer", "string"]},
      "size": {"description": "How many items an array has.", "type": ["integer", "string"]},
      "doc": {"$ref": "#/definitions/any-doc"},
      "was": {"$ref": "#/definitions/any-was"}}}
}})json";

/// The keys of a prefab. A child and an entry of `override` each take some of them.
inline constexpr std::string_view json_schema_entity_keys = R"json({
"extends": {
  "description": "The prefab, or the list of prefabs, that this entity starts as.",
  "anyOf": [
    {"$ref": "#/definitions/name-base"},
    {"type": "array", "items": {"$ref": "#/definitions/name-base"}}]},
"with": {
  "description": "Values for the parameters of the prefabs that it extends.",
  "$ref": "#/definitions/entity-with"},
"remove": {
  "description": "Inherited components, events and children to drop.",
  "additionalProperties": false,
  "properties": {
    "components": {
      "anyOf": [
        {"$ref": "#/definitions/name-component"},
        {"type": ["array", "null"], "items": {"$ref": "#/definitions/name-component"}}]},
    "events": {
      "anyOf": [
        {"$ref": "#/definitions/name-event"},
        {"type": ["array", "null"], "items": {"$ref": "#/definitions/name-event"}}]},
    "children": {
      "description": "Paths, each with all below it.",
      "$ref": "#/definitions/any-names"}}},
"components": {
  "description": "Adds each component, or merges into the inherited one.",
  "$ref": "#/definitions/entity-components"},
"override": {
  "description": "Edits inherited descendants, by path.",
  "additionalProperties": {"$ref": "#/definitions/entity-override"}},
"children": {
  "description": "New children, which follow the inherited ones.",
  "additionalProperties": {"$ref": "#/definitions/entity-child"}},
"events": {
  "description": "The events that spawning raises, with this entity as their source.",
  "type": ["array", "null", "object"],
  "maxProperties": 0,
  "items": {
    "anyOf": [{"$ref": "#/definitions/name-event"}, {"$ref": "#/definitions/entity-event"}]}},
"params": {
  "description": "Values that 'with' or a spawn can set. Use one as $name.",
  "$ref": "#/definitions/schema-fields"},
"for": {
  "description": "Repeats it for each value of these variables: a count, or a list.",
  "type": "object",
  "minProperties": 1,
  "additionalProperties": {"type": ["integer", "string", "array"]}},
"if": {"description": "Leaves it out where this formula is false.", "$ref": "#/definitions/bool"},
"abstract": {"description": "It can be extended, but is not baked.", "$ref": "#/definitions/bool"},
"was": {"$ref": "#/definitions/any-was"},
"doc": {"$ref": "#/definitions/any-doc"}
})json";

}  // namespace prefab::toolchain
