// Command generate writes the TypeScript twin of package protocol.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

func main() {
	text, err := translate(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func translate(dir string) (string, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	out.WriteString("// Code generated from internal/protocol by go generate. DO NOT EDIT.\n")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return "", err
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.TypeSpec:
				fmt.Fprintf(&out, "\nexport %s\n", declaration(node))
			case *ast.ValueSpec:
				fmt.Fprintf(&out, "export const %s = %s;\n", node.Names[0], types.ExprString(node.Values[0]))
			}
			_, isFunction := node.(*ast.FuncDecl)
			return !isFunction
		})
	}
	return out.String(), nil
}

func declaration(spec *ast.TypeSpec) string {
	record, ok := spec.Type.(*ast.StructType)
	if !ok {
		return fmt.Sprintf("type %s = %s;", spec.Name, typeOf(spec.Type))
	}
	lines := []string{"interface " + spec.Name.Name + " {"}
	for _, field := range record.Fields.List {
		name, optional := strings.CutSuffix(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",omitempty")
		if optional {
			name += "?"
		}
		lines = append(lines, fmt.Sprintf("  %s: %s;", name, typeOf(field.Type)))
	}
	return strings.Join(append(lines, "}"), "\n")
}

func typeOf(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return typeOf(expr.X)
	case *ast.ArrayType:
		return typeOf(expr.Elt) + "[]"
	}
	switch name := types.ExprString(expr); name {
	case "int", "int64", "float64":
		return "number"
	case "bool":
		return "boolean"
	case "any", "json.RawMessage":
		return "unknown"
	default:
		return name
	}
}
