package web

import (
	"embed"
	"html/template"
	"net/http"
	"strings"
)

//go:embed *.html
var templateFiles embed.FS

// templates is never changed.
var templates = template.Must(template.ParseFS(templateFiles, "*.html"))

// rangeForm is what the form for the report's range holds, as it was typed.
type rangeForm struct{ Since, Until string }

// problemPage says why there is no answer, and leads on.
type problemPage struct {
	Title, Text string
	// Form is set if another range may help.
	Form *rangeForm
}

func (p problemPage) write(w http.ResponseWriter, status int) {
	setOwnPageHeaders(w)
	w.WriteHeader(status)
	_ = templates.ExecuteTemplate(w, "problem.html", p) // It fails only if the client has left.
}

// reportControls returns the link to the landing page, and the form if there is one, for the top of a report.
func reportControls(form *rangeForm) template.HTML {
	var out strings.Builder
	_ = templates.ExecuteTemplate(&out, "controls", form) // Writing to memory cannot fail.
	return template.HTML(out.String())
}

// setPageHeaders is for answers that are out of date at once, and must not be taken for another type.
func setPageHeaders(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
}

// setOwnPageHeaders is for the pages of this package. The report has its own policy.
func setOwnPageHeaders(w http.ResponseWriter) {
	setPageHeaders(w, htmlText)
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'")
}
