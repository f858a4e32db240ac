#include "help.h"

#include "print.h"

static void print_paragraphs(FILE *stream, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        print_line(stream, "%s", *line);
}

void help_print_overview(FILE *stream, const Command *const *commands)
{
    print_paragraphs(stream, "Usage: quicklog COMMAND [OPTION...]\n\n"
                             "Seals logs so that any later change shows, and verifies them.\n\n"
                             "Commands:");
    for (; *commands; commands++)
        print_line(stream, "  %-8s%s", (*commands)->name, (*commands)->summary);
    print_paragraphs(stream,
                     "\nExit codes: 0 intact or done, 1 tampered, 2 error, 3 incomplete.\n"
                     "See 'quicklog COMMAND --help', 'quicklog --version' and quicklog(1).");
}

static void print_option(const Option *option)
{
    g_autofree char *form = g_strjoin(" ", option->name, option->value, NULL);
    print_line(stdout, "  --%-24s%s", form, option->help);
}

void help_print_command(const Command *command)
{
    print_line(stdout, "Usage: quicklog %s %s", command->name, command->usage);
    print_blank_line(stdout);
    print_paragraphs(stdout, command->description);
    print_paragraphs(stdout, "\nOptions:");
    for (const Option *option = command->options; option->name; option++)
        print_option(option);
    print_option(&(Option){"help", NULL, "show this text"});
    print_blank_line(stdout);
    print_line(stdout, "See quicklog-%s(1).", command->name);
}
