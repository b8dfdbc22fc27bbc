package wire

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

const shader = "float4 main() : SV_Target { return 1; }"

func serve(t *testing.T, parts ...string) Reply {
	var request [][]byte
	for _, part := range parts {
		request = append(request, []byte(part))
	}
	return Serve(t.Context(), request, nil)
}

func TestBadRequestsNameTheirFault(t *testing.T) {
	for want, request := range map[string][]string{
		"the request is empty":                         {},
		`there is no operation "compile"`:              {"compile", "", shader},
		`there is no operation ""`:                     {""},
		"lower takes two parts":                        {"lower", shader},
		"run takes three parts":                        {"run", "", shader},
		"link takes the options and two parts":         {"link", "", shader},
		"list takes no part after its name, and got 1": {"list", ""},
		"version takes no part":                        {"version", ""},
		"line 1, column 2: this is not JSON":           {"lower", "{emit: 1}", shader},
		"it ends in the middle of its JSON":            {"lower", `{"emit": `, shader},
		"it has more text after its JSON":              {"lower", "{}\x00", shader},
		"it must be an object, not null":               {"lower", "null", shader},
		`unknown field "Emit"; did you mean "emit"?`:   {"lower", `{"Emit": "wgsl"}`, shader},
		`"hlsl" has the unknown field "entyr"`:         {"lower", `{"hlsl": {"entyr": "main"}}`, shader},
		`"trace" must be true or false, not 1`:         {"lower", `{"trace": 1}`, shader},
		`"hlsl.defines.A" must be a string, not 2`:     {"run", `{"hlsl": {"defines": {"A": 2}}}`, shader, "{}"},
		`"limits.steps" must be an integer, not 1.5`:   {"link", `{"limits": {"steps": 1.5}}`},
		"number 1e999":                                 {"lower", `{"wgsl": {"lodRanges": {"s0": [0, 1e999]}}}`, shader},
		`shader 2, "stage" must be a string`:           {"link", "", "", shader, `{"stage": 1}`, shader},
		`shader 1, "input" is not allowed`:             {"link", "", `{"input": "AAAA"}`, shader},
		"nested more than 500 deep":                    {"lower", `{"a\\": "\"]]", "b": ` + strings.Repeat("[", 500), shader},
		`unknown field "[[[`:                           {"lower", `{"` + strings.Repeat("[", 600) + `": 1}`, shader},
		`emit must be ll, dxil`:                        {"lower", `{"emit": "msl"}`, shader},
	} {
		reply := serve(t, request...)
		failure := new(passes.Error)
		if err := json.Unmarshal(reply.Parts[JSONPart], failure); err != nil {
			t.Fatal(err)
		}
		messages := string(reply.Parts[MessagesPart])
		if reply.Status != Failed || len(reply.Parts) != 2 || !errors.Is(failure, passes.ErrUsage) || !strings.Contains(messages, want) {
			t.Errorf("%q gave the status %d and %q, want %q", request, reply.Status, reply.Parts, want)
		}
	}
}

func TestReplyHasWarningsAndCodeApart(t *testing.T) {
	reply := serve(t, "lower", `{"emit": "wgsl", "filename": "a.hlsl"}`, "float2 main(float4 c : COLOR) : SV_Target { return c; }")
	if reply.Status != Done || len(reply.Parts) != 3 {
		t.Fatalf("got the status %d and %q", reply.Status, reply.Parts)
	}
	if messages := string(reply.Parts[MessagesPart]); !strings.HasPrefix(messages, "a.hlsl:1:") || !strings.HasSuffix(messages, "^\n") {
		t.Errorf("the messages are %q", messages)
	}
	if strings.Contains(string(reply.Parts[JSONPart]), "@fragment") || !strings.Contains(string(reply.Parts[FirstCodePart]), "@fragment") {
		t.Errorf("got %q", reply.Parts)
	}
}

// fill sets every field below v. Lists and maps get an element that is zero, and one that is filled.
func fill(v reflect.Value, depth int) {
	if depth == 0 {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, depth-1)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), depth-1)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(1), depth-1)
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		element := reflect.New(v.Type().Elem()).Elem()
		v.SetMapIndex(reflect.ValueOf("zero"), element)
		fill(element, depth-1)
		v.SetMapIndex(reflect.ValueOf("filled"), element)
	case reflect.String:
		v.SetString("text")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Func:
	default:
		v.Set(reflect.ValueOf(3).Convert(v.Type()))
	}
}

// Package host sends what package json makes of the caller's options, so the check must let all of that through.
func TestOptionsFromGoArriveWhole(t *testing.T) {
	for _, options := range []any{passes.Options{}, passes.RunOptions{}, passes.Shader{}} {
		kind := reflect.TypeOf(options)
		for depth := range 12 {
			sent, received := reflect.New(kind), reflect.New(kind).Interface()
			fill(sent.Elem(), depth)
			part, err := json.Marshal(sent.Interface())
			if err == nil {
				err = decode(part, received, kind.Name())
			}
			if err != nil || !reflect.DeepEqual(received, sent.Interface()) {
				t.Errorf("%s arrived as %+v, %v", part, received, err)
			}
		}
	}
}
