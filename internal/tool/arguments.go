package tool

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/step"
)

// Object is a closed JSON object whose properties are all required, and are generated in the order given.
// Chrome's and llama.cpp's constraint engines both honour that.
func Object(names []string, properties ...*jsonschema.Schema) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, Required: names, PropertyOrder: names, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
	for i, name := range names {
		object.Properties[name] = properties[i]
	}
	return object
}

// Enum allows exactly the values given.
func Enum[T any](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	for _, value := range values {
		schema.Enum = append(schema.Enum, value)
	}
	return schema
}

// Schema describes the tool's arguments to an MCP client.
func (t Tool) Schema() *jsonschema.Schema {
	schema := Object(nil)
	add := func(name string, property *jsonschema.Schema, optional bool) {
		if schema.Properties[name] = property; !optional {
			schema.Required = append(schema.Required, name)
		}
	}
	if t.kinds != 0 || t.optionalTarget {
		add("ref", &jsonschema.Schema{Type: "integer", Description: "The element's number, from look or find."}, t.optionalTarget)
	}
	if t.Name == step.Drag {
		add("onto", &jsonschema.Schema{Type: "integer", Description: "The number of the element to drop it on."}, false)
	}
	if t.Param != "" {
		value := Enum(t.Choices...)
		value.Type = "string"
		add(t.Param, value, t.optionalParam)
	}
	return schema
}

// Step turns a call's arguments into a step. Models write numbers as strings and the other way round, so both are taken.
func (t Tool) Step(arguments map[string]any) (step.Step, error) {
	for _, name := range t.Schema().Required {
		if arguments[name] == nil {
			return step.Step{}, fmt.Errorf("%s needs the argument %q", t.Name, name)
		}
	}
	text := func(name string) string {
		if number, ok := arguments[name].(float64); ok {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
		value, _ := arguments[name].(string)
		return value
	}
	s := step.Step{Action: t.Name, Value: text(t.Param)}
	if _, isText := arguments[t.Param].(string); arguments[t.Param] != nil && !isText && s.Value == "" {
		return s, fmt.Errorf("%q must be a string", t.Param)
	}
	for name, target := range map[string]*step.Target{"ref": &s.Target, "onto": &s.Onto} {
		if arguments[name] == nil {
			continue
		}
		var err error
		if target.Ref, err = strconv.Atoi(strings.Trim(text(name), "[] ")); err != nil || target.Ref <= 0 {
			return s, fmt.Errorf("%q must be an element's number, from look or find", name)
		}
	}
	return s, nil
}
