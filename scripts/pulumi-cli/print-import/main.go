// Prints the TypeScript that `pulumi import` would, which the CLI reaches only through the Node language host.
// Usage: print-import SCHEMA < STACK_EXPORT
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/pkg/v3/importer"
	"github.com/pulumi/pulumi/pkg/v3/resource"
	"github.com/pulumi/pulumi/pkg/v3/resource/stack"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
)

func must[T any](value T, err error) T {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	return value
}

type loader struct{ pkg *schema.Package }

func (l loader) LoadPackage(string, *semver.Version) (*schema.Package, error) { return l.pkg, nil }

func (l loader) LoadPackageV2(context.Context, *schema.PackageDescriptor) (*schema.Package, error) {
	return l.pkg, nil
}

func typescript(w io.Writer, program *pcl.Program) error {
	files, _, err := nodejs.GenerateProgram(program)
	w.Write(files["index.ts"])
	return err
}

func main() {
	var spec schema.PackageSpec
	must(0, json.Unmarshal(must(os.ReadFile(os.Args[1])), &spec))
	pkg, _, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	must(0, err)

	var export struct{ Deployment apitype.DeploymentV3 }
	must(0, json.NewDecoder(os.Stdin).Decode(&export))
	var ours, all []*resource.State
	for _, each := range export.Deployment.Resources {
		state := must(stack.DeserializeResource(each, config.NopDecrypter))
		all = append(all, state)
		if state.Type.Package() == "mijnhost" {
			ours = append(ours, state)
		}
	}
	must(0, importer.GenerateLanguageDefinitions(os.Stdout, loader{pkg}, typescript, ours, all, nil))
}
