#!/usr/bin/env bash
# Runs Prism on loopback until it is stopped: prism.sh [PORT | install]. It needs Go.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
version=v2.78.0
bin="$cache/prism-$version"

if [[ ! -x "$bin/prism" ]]; then
  echo "Building Prism in $bin. This happens once." >&2
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  cd "$copy"
  go mod download "github.com/apache/beam/sdks/v2@$version"
  module="$(go env GOMODCACHE)/github.com/apache/beam/sdks/v2@$version"
  cp -R "$module/go" "$module/go.mod" "$module/go.sum" .
  chmod -R u+w .
  # Prism runs any job that it is sent, listens on every interface, and has no option for that.
  server=go/pkg/beam/runners/prism/internal/jobservices/server.go
  sed -i.old 's/Sprintf(":%d", port)/Sprintf("127.0.0.1:%d", port)/' "$server"
  grep -q '"127.0.0.1:%d"' "$server"
  GOBIN="$bin" CGO_ENABLED=0 go install -trimpath ./go/cmd/prism
  cd "$here"
  rm -rf "$copy"
fi
[[ "$port" == install ]] || exec "$bin/prism" --job_port="$port" --serve_http=false
