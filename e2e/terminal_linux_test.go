package e2e

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTerminalAnswersAQuestionInWords(t *testing.T) {
	keyboard := must(os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0))(t)
	defer keyboard.Close()
	check(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	terminal := must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN))(t)), os.O_RDWR|unix.O_NOCTTY, 0))(t)
	defer terminal.Close()
	must(keyboard.WriteString("020 7946 0000\n"))(t)

	m := scripted(t, stepReply(`"tool":"ask","question":"Which number?"`), types("Phone", "020 7946 0000"), finished(prompt{}))
	command := newUser(t).command("do", "if it asks, give my phone", "--url", one(`<label>Phone <input type=tel></label>`).serve(t), "--model", m.address)
	command.Stdin = terminal
	contains(t, string(must(command.CombinedOutput())(t)), "Which number?", `type "020 7946 0000" into textbox "Phone"`, "done: All set.")
}
