package profile

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

// Phone is a number in the parts that forms ask for.
type Phone struct {
	// Code is the country's, without a plus. Trunk is what is dialled before the area code at home, such as 0.
	Code, Trunk, Area, Local string
	// Region is the ISO code of the number's country, and National is the number as it is written there.
	Region, National string
}

// Phone cuts up the profile's number. Without a country to go by, only Local and National are known.
func (p *Profile) Phone() Phone {
	v := p.Values
	whole := v["tel"]
	if national := cmp.Or(v["tel-national"], joined(" ", v["tel-area-code"], cmp.Or(v["tel-local"], v["tel-local-prefix"]+v["tel-local-suffix"]))); whole == "" && national != "" {
		if whole = national; v["tel-country-code"] != "" {
			whole = "+" + Digits(v["tel-country-code"]) + " " + national
		}
	}
	number, err := phonenumbers.Parse(whole, p.Region())
	if err != nil {
		return Phone{Local: Digits(whole), National: whole}
	}
	digits, national := phonenumbers.GetNationalSignificantNumber(number), phonenumbers.Format(number, phonenumbers.NATIONAL)
	cut := phonenumbers.GetLengthOfNationalDestinationCode(number)
	trunk, _ := strings.CutSuffix(Digits(national), digits)
	if len(trunk) > 2 {
		trunk = ""
	}
	region := cmp.Or(phonenumbers.GetRegionCodeForNumber(number), phonenumbers.GetRegionCodeForCountryCode(int(number.GetCountryCode())))
	return Phone{strconv.Itoa(int(number.GetCountryCode())), trunk, digits[:cut], digits[cut:], region, national}
}

func (p *Profile) phonePart(token string) string {
	phone := p.Phone()
	if phone.Local == "" {
		return ""
	}
	cut := max(0, len(phone.Local)-4)
	parts := map[string]string{
		"tel": phone.National, "tel-national": phone.Trunk + phone.Area + phone.Local,
		"tel-local": phone.Local, "tel-local-prefix": phone.Local[:cut], "tel-local-suffix": phone.Local[cut:],
	}
	if phone.Code != "" {
		parts["tel"], parts["tel-country-code"], parts["tel-area-code"] = "+"+phone.Code+phone.Area+phone.Local, "+"+phone.Code, phone.Trunk+phone.Area
	}
	return parts[token]
}
