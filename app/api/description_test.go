package api

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"

	"lastpiece/app/wire"
)

// The other tests hold each response that they get to the description. These hold the rest.

func TestTheDescriptionIsValidAndHasExactlyTheRoutes(t *testing.T) {
	served := newSite(t, Config{}).call(http.MethodGet, "/api/openapi.yaml", "").is(http.StatusOK)
	document, err := openapi3.NewLoader().LoadFromData(served.Body.Bytes())
	must(t, err)
	must(t, document.Validate(t.Context()))

	listed, routed := map[string]bool{}, map[string]bool{}
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			listed[method+" "+path] = true
		}
	}
	for _, route := range routes {
		routed[route.method+" "+route.path] = true
	}
	if diff := cmp.Diff(listed, routed); diff != "" {
		t.Error(diff)
	}
}

func TestTheDescriptionHasExactlyTheFields(t *testing.T) {
	document, err := described()
	must(t, err)
	for name, written := range map[string]reflect.Type{
		"Result": reflect.TypeFor[wire.Result](), "Briefing": reflect.TypeFor[briefingJSON](), "Reply": reflect.TypeFor[replyJSON](),
		"Score": reflect.TypeFor[scoreJSON](), "Request": reflect.TypeFor[wire.Request](), "Credit": reflect.TypeFor[creditJSON](),
		"Analysis": reflect.TypeFor[wire.Analysis](), "JudgedMove": reflect.TypeFor[wire.JudgedMove](), "Estimate": reflect.TypeFor[wire.Estimate](),
		"Error": reflect.TypeFor[errorJSON](),
	} {
		required := map[string]bool{}
		for _, field := range reflect.VisibleFields(written) {
			if name, option, _ := strings.Cut(field.Tag.Get("json"), ","); !field.Anonymous {
				required[name] = option == ""
			}
		}
		if diff := cmp.Diff(propertiesOf(document.Components.Schemas[name].Value), required); diff != "" {
			t.Errorf("%s: which fields there are, and which are always present: %s", name, diff)
		}
	}

	var parameters []string
	for _, parameter := range document.Paths.Value("/api/query").Get.Parameters {
		parameters = append(parameters, parameter.Value.Name)
	}
	posted := slices.Sorted(maps.Keys(document.Components.Schemas["Position"].Value.Properties))
	if !slices.Equal(parameters, queryFields) || !slices.Equal(posted, slices.Sorted(slices.Values(requestFields))) {
		t.Errorf("the description takes %q in a query, and %q in a request", parameters, posted)
	}
}

// propertiesOf says of each property whether it is required.
func propertiesOf(schema *openapi3.Schema) map[string]bool {
	required := map[string]bool{}
	for _, part := range schema.AllOf {
		maps.Copy(required, propertiesOf(part.Value))
	}
	for name := range schema.Properties {
		required[name] = slices.Contains(schema.Required, name)
	}
	return required
}
