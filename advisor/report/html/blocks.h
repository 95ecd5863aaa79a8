// A report's content as HTML.
#pragma once

#include "advisor/report/content.h"
#include "advisor/report/html/markup.h"

namespace sadvise::report {

// Empty if it has nothing to show. A verdict in content with no heading is the page's headline.
Html HtmlOf(const Content& content);

}  // namespace sadvise::report
